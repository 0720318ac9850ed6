import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Says that the prompts changed.' };

export default async function route() {
  const { client } = await agent();
  client.notifyListChanged('prompts');
  return 'Announced.';
}
