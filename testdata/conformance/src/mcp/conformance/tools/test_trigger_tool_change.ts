import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Says that the tools changed.' };

export default async function route() {
  const { client } = await agent();
  client.notifyListChanged('tools');
  return 'Announced.';
}
