import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';

export default async function wait({ input, signal }: { input: { ms: number }; signal: AbortSignal }) {
  signal.addEventListener('abort', () => console.error(`aborted the wait of ${input.ms}`));
  console.error(`began the wait of ${input.ms}`);
  // It ignores the signal on purpose: the server must not wait for it.
  await delay(input.ms);
  const { client } = await agent();
  await client.log('debug', 'quiet');
  await client.log('error', 'loud');
  return 'waited';
}
