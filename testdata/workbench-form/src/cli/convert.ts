import { z } from 'zod';

export const inputSchema = z.object({ input: z.string(), skip: z.array(z.number()).default([1]) });

export default ({ input }: { input: object }) => `Converted ${JSON.stringify(input)}`;
