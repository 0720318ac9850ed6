import { z } from 'zod';

export const config = { scopes: ['read'] };
export const inputSchema = z.object({ topic: z.enum(['secret']) });

export default () => 'A secret brief.';
