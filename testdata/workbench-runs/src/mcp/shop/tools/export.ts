import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';
import { edition } from '../../../edition';

export const config = { task: true };
export const inputSchema = z.object({ until: z.string() });

export default async function exportAll({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const { client, progress } = await agent();
  await progress.report({ completed: 3, total: 10, message: 'Exporting' });
  signal.addEventListener('abort', () => console.error('export was cancelled'));
  while (!existsSync(input.until)) {
    await delay(10, undefined, { signal });
  }
  const format = z.string().refine((name) => name !== 'xls', 'Not xls');
  const answer = await client.elicit({ message: 'Which format?', requestedSchema: z.object({ format }) });
  return `Exported the ${edition} edition as ${answer.action === 'accept' && answer.content.format}`;
}
