import { z } from 'zod';

export const inputSchema = z.record(z.string(), z.number());

export default ({ input }: { input: object }) => `Tallied ${JSON.stringify(input)}`;
