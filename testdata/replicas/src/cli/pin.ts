import { agent } from '@agent-bundle/runtime';

export default async function pin() {
  const { state, invocation } = await agent();
  return `${(await state?.dispatch('pinned', 'local', { idempotencyKey: invocation.id }))?.revision}`;
}
