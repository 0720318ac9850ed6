import { once } from 'node:events';
import { agent } from '@agent-bundle/runtime';

export default async function wait() {
  const { signal } = await agent();
  console.error('waiting');
  await once(signal, 'abort');
  console.error('cancelled');
  return 'cancelled';
}
