import { z } from 'zod';

export const config = { uriTemplate: 'desk://drawer{?depth}' };
export const inputSchema = z.object({ depth: z.number().nullable().default(1) });

export default ({ input }: { input: { depth: number | null } }) => `Depth ${input.depth}`;
