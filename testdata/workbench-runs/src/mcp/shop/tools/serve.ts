import { z } from 'zod';

export { default } from './wait';

export const config = { app: 'desk' };
export const inputSchema = z.object({ until: z.string() });
