import { z } from 'zod';

export const inputSchema = z.object({
  target: z.union([z.object({ path: z.string() }), z.object({ url: z.string() })]),
  owner: z.object({ name: z.string() }).nullable(),
  limit: z.number().nullable().default(10),
  note: z.string().default('none'),
  tags: z.array(z.string()).default(['new']),
  retry: z.object({ times: z.number() }).default({ times: 3 }),
});

export default ({ input }: { input: object }) => `Got ${JSON.stringify(input)}`;
