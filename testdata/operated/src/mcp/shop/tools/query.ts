import { agent } from '@agent-bundle/runtime';
import * as z from 'zod';

export const config = { description: 'Runs a statement.' };
export const inputSchema = z.object({ sql: z.string() });

export default async function query({ input }: ToolRouteProps<typeof inputSchema>) {
  const { rows } = await (await agent()).providers.pool.query(input.sql);
  return JSON.stringify(rows);
}
