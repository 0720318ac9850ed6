import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Lists the roots.' };

export default async function route() {
  const { client } = await agent();
  return { roots: await client.roots({ key: 'client_roots' }) };
}
