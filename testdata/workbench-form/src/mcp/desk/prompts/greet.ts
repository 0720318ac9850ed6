import { z } from 'zod';

export const inputSchema = z.object({ who: z.string().nullable(), times: z.number().nullable().default(1) });

export default ({ input }: { input: object }) => `Greeted ${JSON.stringify(input)}`;
