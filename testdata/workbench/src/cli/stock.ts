import { z } from 'zod';

export const inputSchema = z.object({ item: z.string() });

export default ({ input }: { input: { item: string } }) => `No ${input.item} left`;
