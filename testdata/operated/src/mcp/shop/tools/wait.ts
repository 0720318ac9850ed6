import { setTimeout as delay } from 'node:timers/promises';

export const config = { description: 'Takes a moment.', providers: [] };

export default async function wait() {
  console.error('waiting');
  await delay(400);
  return 'waited';
}
