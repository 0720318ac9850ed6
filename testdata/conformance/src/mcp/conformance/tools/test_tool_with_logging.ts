import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Logs as it works.' };

export default async function route() {
  const { client } = await agent();
  for (const line of ['Tool execution started', 'Tool processing data', 'Tool execution completed']) {
    await client.log('info', line);
    await delay(50);
  }
  return 'Logged three lines.';
}
