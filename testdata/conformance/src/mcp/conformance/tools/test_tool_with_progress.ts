import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Reports progress.' };

export default async function route() {
  const { progress } = await agent();
  for (const completed of [0, 50, 100]) {
    await progress.report({ completed, total: 100 });
    await delay(50);
  }
  return 'Done.';
}
