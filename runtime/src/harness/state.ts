// Reads the state through a scope of its own, so that the lifetime and the workspace choose the store.

import { randomUUID } from 'node:crypto';
import type { AgentStateHandle, AgentStateSnapshot } from '@agent-bundle/runtime';
import type { TestContext } from 'agent-bundle/test';
import { contractOf } from '../artifact/load.ts';
import { closeScope, emptyScope, openScope } from '../request/scope.ts';
import { placeRoute, project } from './project.ts';
import type { World } from './world.ts';

export async function readState(
  world: World,
  { target, actor, signal }: TestContext,
): Promise<AgentStateSnapshot> {
  const holders = project.entries.filter(({ routes }) => 'state' in routes);
  const entry = holders.find(({ name }) => name.startsWith('mcp/')) ?? holders[0];
  if (!entry) {
    throw new Error('This project has no state.ts.');
  }
  const artifact = world.server(placeRoute('state', entry.name, target));
  const scope = emptyScope({
    artifact,
    contract: { ...contractOf(artifact, 'state'), config: { providers: [] } },
    invocation: { id: randomUUID(), routeId: 'state', kind: 'state', surface: 'mcp' },
    actor,
    signal: () => signal ?? new AbortController().signal,
    observed: { mcp: { transport: 'stdio' } },
  });
  await openScope(scope);
  return (scope.context.state as AgentStateHandle).read().finally(() => closeScope(scope));
}
