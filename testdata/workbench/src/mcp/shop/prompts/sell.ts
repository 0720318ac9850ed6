import { z } from 'zod';

export const inputSchema = z.object({ count: z.number() });

export default ({ input }: { input: { count: number } }) => `Sell ${input.count + 1}`;
