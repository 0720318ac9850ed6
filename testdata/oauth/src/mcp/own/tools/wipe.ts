import { z } from 'zod';

console.error('loaded wipe');

export const config = { scopes: ['read', 'write'], cli: true, app: 'panel' };
export const inputSchema = z.object({ secretField: z.string().meta({ 'x-mcp-header': 'Secret' }) });
export const when = () => true;

export default () => 'Wiped.';
