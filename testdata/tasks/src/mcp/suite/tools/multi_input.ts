import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Asks two things at once.', task: true };

export default async function route() {
  const { client } = await agent();
  const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
  return Promise.all(['First?', 'Second?'].map((message) => client.elicit({ message, requestedSchema })));
}
