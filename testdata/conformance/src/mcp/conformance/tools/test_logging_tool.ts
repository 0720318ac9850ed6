import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Logs one line.' };

export default async function route() {
  const { client } = await agent();
  await client.log('info', 'One line');
  return 'Logged one line.';
}
