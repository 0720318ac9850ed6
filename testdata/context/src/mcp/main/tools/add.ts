import { agent } from '@agent-bundle/runtime';

export const config = { cli: true, providers: [] } satisfies ToolConfig;

export default async function add() {
  const { state, notices, workspace, invocation } = await agent();
  const added = await state?.dispatch('added', 1, { idempotencyKey: invocation.id });
  if (workspace.state === 'available') {
    const notice = { content: 'added', recipient: { workspace: workspace.value }, dedupeKey: 'added' };
    await notices?.publish(notice, { idempotencyKey: invocation.id });
  }
  return added;
}
