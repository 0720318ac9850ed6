import { agent } from '@agent-bundle/runtime';

export default async function requestView(context: AgentProviderContext) {
  const { plugin, host, session, workspace, lineage, state, notices } = context;
  return {
    keys: [context, state, notices].map((object) => Reflect.ownKeys(object ?? {}).sort()),
    frozen: [context, state, notices].every(Object.isFrozen),
    agent: await agent().catch((error) => error.code as string),
    identity: { plugin, host, session, workspace, lineage },
    lifetime: state?.lifetime,
    snapshot: await state?.read(),
    inbox: (await notices?.inbox())?.map(({ dedupeKey }) => dedupeKey),
  };
}
