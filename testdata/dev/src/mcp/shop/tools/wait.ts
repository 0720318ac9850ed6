import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ until: z.string().describe('A file to wait for.') });

export default async function wait({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  await (await agent()).progress.report({ completed: 1, total: 4, message: 'Waiting for the file' });
  signal.addEventListener('abort', () => console.error('wait was cancelled'));
  while (!existsSync(input.until)) {
    await delay(10, undefined, { signal });
  }
  // This chunk loads late, after an edit has given it another name.
  const { receipt } = await import('../../../later');
  return receipt('one');
}
