import { agent } from '@agent-bundle/runtime';

export default async function touch() {
  const { client } = await agent();
  client.notifyResourceUpdated('books://other');
  client.notifyResourceUpdated('sample://main/notes');
  client.notifyListChanged('tools');
}
