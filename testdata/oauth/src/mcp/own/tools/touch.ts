import { agent } from '@agent-bundle/runtime';

export default async function touch() {
  const { client, actor } = await agent();
  client.notifyResourceUpdated('secret://ledger');
  client.notifyResourceUpdated('open://notice');
  return `Touched by ${actor?.id}.`;
}
