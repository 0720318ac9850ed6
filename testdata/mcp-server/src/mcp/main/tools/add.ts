import { z } from 'zod';

export const config = {
  title: 'Add',
  description: 'Adds two numbers.',
  annotations: { readOnlyHint: true },
  _meta: { 'sample/cost': 1 },
} satisfies ToolConfig;

export const inputSchema = z.object({ a: z.number().describe('The first.'), b: z.number().default(1) });
export const resultSchema = z.object({ sum: z.number().max(100) });

export default ({ input }: ToolRouteProps<typeof inputSchema>) => ({
  sum: input.a + input.b,
  internal: true,
});
