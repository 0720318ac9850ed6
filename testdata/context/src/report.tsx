import { Agent, agent } from '@agent-bundle/runtime';

/** What the provider saw, beside what the route sees. */
export async function report() {
  const { plugin, host, session, workspace, lineage, providers } = await agent();
  providers.pool.uses++;
  return {
    pid: process.pid,
    view: providers.requestView,
    identity: { plugin, host, session, workspace, lineage },
  };
}

export async function Report() {
  return <Agent.Context>{JSON.stringify(await report())}</Agent.Context>;
}
