// Works out who a request is from, out of what its surface saw. Nothing here is guessed.

import type { AgentIdentity } from '@agent-bundle/runtime';
import type { Opening } from '../request/scope.ts';
import { type Environment, environmentOf } from './environment.ts';
import { hookCaller, sightingOf } from './hook.ts';
import { mcpCaller } from './mcp.ts';
import { available, known, unavailable } from './observed.ts';
import { worktreeOf } from './workspace.ts';

export interface Caller extends Omit<AgentIdentity, 'plugin'> {
  /** These two may be known when the rest of the lineage is not. */
  readonly conversation?: string;
  readonly root?: string;
}

/** A caller on each axis that a notice may be addressed by. */
export type Principal = Readonly<
  Partial<Record<'host' | 'session' | 'workspace' | 'conversation' | 'root', string>>
>;

/** What the request itself tells. The live tree may add to it. */
export function callerOf({ artifact, observed }: Opening): Caller {
  if (observed.event) {
    return hookCaller(sightingOf(observed.event.canonical, observed.event.native));
  }
  const environment = environmentOf(artifact);
  return observed.mcp ? mcpCaller(observed.mcp, environment) : terminalCaller(environment);
}

/** A command runs where its user stands, so here alone the process's directory is the request's. */
function terminalCaller({ chosen }: Environment): Caller {
  const noAgent = unavailable('a command or a script is not called through a host');
  return { host: noAgent, session: noAgent, lineage: noAgent, workspace: chosen ?? currentWorkspace() };
}

function currentWorkspace(): Caller['workspace'] {
  try {
    return available({ root: worktreeOf(process.cwd()) }, 'cwd');
  } catch {
    return unavailable('the current directory has been removed');
  }
}

export interface Identified {
  readonly identity: AgentIdentity;
  readonly principal: Principal;
}

export function identityOf(
  { artifact }: Opening,
  { host, session, workspace, lineage }: Caller,
): AgentIdentity {
  return { plugin: environmentOf(artifact).plugin, host, session, workspace, lineage };
}

export function identify(
  opening: Opening,
  caller: Caller,
  injected: Partial<AgentIdentity> = {},
): Identified {
  const identity = { ...identityOf(opening, caller), ...injected };
  const agent = known(identity.lineage) ?? (injected.lineage ? undefined : caller);
  const principal = {
    host: known(identity.host)?.name,
    session: known(identity.session)?.sessionId,
    workspace: known(identity.workspace)?.root,
    conversation: agent?.conversation,
    root: agent?.root,
  };
  return { identity, principal };
}
