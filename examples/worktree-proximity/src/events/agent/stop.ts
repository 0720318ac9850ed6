import { agent } from '@agent-bundle/runtime';

export const config = {
  description: "Releases a subagent's files.",
  outcomes: ['continue'],
  providers: [],
} satisfies EventConfig;

export default async function releaseAgent({ canonical }: EventRouteProps<'agent/stop'>) {
  const { state, invocation } = await agent();
  const stopped = canonical.payload.agentId?.value;
  if (stopped) {
    // A resumed agent may stop again with the very same payload, so the event's own key would be a replay.
    await state?.dispatch('agentStopped', { agent: stopped }, { idempotencyKey: invocation.id });
  }
}
