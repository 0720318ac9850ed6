import * as z from 'zod';

export const config = { description: 'Has an argument that a gateway reads from a header.', task: true };

export const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });

export const when = () => true;

export default function route() {
  return 'ran';
}
