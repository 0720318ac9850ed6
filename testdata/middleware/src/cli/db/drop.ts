import { z } from 'zod';

export const inputSchema = z.object({ force: z.boolean().optional() });
export default () => 'dropped';
