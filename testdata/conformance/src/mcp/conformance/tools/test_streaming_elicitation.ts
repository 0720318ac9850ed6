import { agent } from '@agent-bundle/runtime';
import { askFor } from '../../../samples.ts';

export const config = { description: 'Reports progress, then asks.' };

export default async function route() {
  const { progress } = await agent();
  await progress.report({ completed: 1 });
  return `Hello, ${await askFor('user_name', 'name')}!`;
}
