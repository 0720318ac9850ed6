// Works out who a request is from, out of what its surface saw. Nothing here is guessed.

import type { AgentIdentity } from '@agent-bundle/runtime';
import type { Observations } from '../request/call.ts';
import type { Caller, Scope } from '../request/scope.ts';
import type { Environment } from './environment.ts';
import { hookCaller, sightingOf } from './hook.ts';
import { mcpCaller, withRoot } from './mcp.ts';
import { known, unavailable } from './observed.ts';

/** The parts of a caller's identity that a notice's `recipient` can name. */
export type Principal = Readonly<
  Partial<Record<'host' | 'session' | 'workspace' | 'conversation' | 'root', string>>
>;

/** The caller, as far as the request itself shows. The agent tree may add to it later. */
export function callerOf({ event, mcp }: Observations, environment: Environment): Caller {
  if (event) {
    return hookCaller(sightingOf(event.canonical, event.native));
  }
  return mcp ? mcpCaller(mcp, environment) : terminalCaller(environment);
}

/**
 * A user runs a command in the workspace. So this is the only surface whose workspace is the working
 * directory.
 */
function terminalCaller({ chosen, current }: Environment): Caller {
  const noAgent = unavailable('a command or a script is not called through a host');
  return { host: noAgent, session: noAgent, lineage: noAgent, workspace: chosen ?? current() };
}

/** Takes an MCP client's first root as the workspace, when nothing else names one. */
export async function askForRoot(scope: Scope): Promise<void> {
  const { caller, observed } = scope;
  if (caller.workspace.state === 'unavailable' && observed.mcp?.root) {
    scope.caller = withRoot(caller, await observed.mcp.root());
  }
}

/** Puts the caller's identity in the request's context. Each member of `given` replaces the observed one. */
export function settleIdentity(scope: Scope, { plugin }: Environment, given?: Partial<AgentIdentity>): void {
  const { host, session, workspace, lineage } = scope.caller;
  scope.context = { plugin, host, session, workspace, lineage, ...given };
  if (given?.lineage) {
    scope.caller = { host, session, workspace, lineage: given.lineage };
  }
}

/** The identity that was settled. */
export function identityOf({ context }: Scope): AgentIdentity {
  const { plugin, host, session, workspace, lineage } = context as AgentIdentity;
  return { plugin, host, session, workspace, lineage };
}

export function principalOf(scope: Scope): Principal {
  const { host, session, workspace, lineage } = identityOf(scope);
  const agent = known(lineage) ?? scope.caller;
  return {
    host: known(host)?.name,
    session: known(session)?.sessionId,
    workspace: known(workspace)?.root,
    conversation: agent.conversation,
    root: agent.root,
  };
}
