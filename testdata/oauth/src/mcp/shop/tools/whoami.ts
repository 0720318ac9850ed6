import { agent } from '@agent-bundle/runtime';

export const config = { scopes: ['orders:read'] };

export default async function whoami() {
  const { actor } = await agent();
  return { id: actor?.id, scopes: actor?.scopes, tenant: actor?.tenant };
}
