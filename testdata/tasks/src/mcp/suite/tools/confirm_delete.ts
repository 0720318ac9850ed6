import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Asks one thing.', task: true };

export default async function route() {
  const { client } = await agent();
  const requestedSchema = { type: 'object', properties: { confirm: { type: 'boolean' } } };
  return client.elicit({ message: 'Delete it?', requestedSchema });
}
