import { z } from 'zod';

export const inputSchema = z.discriminatedUnion('by', [
  z.object({ by: z.literal('cash') }),
  z.object({ by: z.literal('card'), pin: z.number() }),
]);

export default ({ input }: { input: object }) => `Paid ${JSON.stringify(input)}`;
