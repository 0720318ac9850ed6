import type { AgentNoticeState, Observed } from '@agent-bundle/runtime';
import { intentLastsMs } from '../state';

/** Each part has its own availability, so that one that cannot be read does not hide the others. */
export default async function agentTopology({ lineage, workspace, state, notices }: AgentProviderContext) {
  const read = async <Value>(
    source: string,
    load: () => Promise<Value | undefined>,
  ): Promise<Observed<Value>> => {
    // With no workspace, the stores would be empty ones that no hook writes to.
    if (workspace.state === 'unavailable') {
      return workspace;
    }
    try {
      const value = await load();
      return value
        ? { state: 'available', value, source }
        : { state: 'unavailable', reason: `there is no ${source}` };
    } catch (error) {
      return { state: 'unavailable', reason: (error as Error).message };
    }
  };
  return {
    agents: lineage,
    intents: await read('state', async () =>
      (await state?.read())?.state.intents.filter(({ at }) => at > Date.now() - intentLastsMs),
    ),
    notices: await read('notice ledger', async () => notices && countByState(await notices.published())),
  };
}

function countByState(published: readonly { state: AgentNoticeState }[]) {
  const counts = { pending: 0, attempted: 0, acknowledged: 0, expired: 0, withdrawn: 0 };
  for (const { state } of published) {
    counts[state]++;
  }
  return { ...counts, total: published.length };
}
