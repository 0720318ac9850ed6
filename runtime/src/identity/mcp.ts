// Who an MCP request says it is from.

import { hosts } from '../hosts.gen.ts';
import { platform } from '../platform/platform.ts';
import type { Observations } from '../request/call.ts';
import type { Caller } from '../request/scope.ts';
import type { Environment } from './environment.ts';
import { hostOfClient, valueAt } from './hosts.ts';
import { available, textIn, unavailable } from './observed.ts';

export type McpRequest = NonNullable<Observations['mcp']>;

const noHost = unavailable('the client did not name itself');
const noSession = unavailable('the client named no session, and no hook matched the call');
const noWorkspace = unavailable('the client named no workspace, and no hook matched the call');
const noLineage = unavailable('the client does not say which agent calls: set lineage: true');

export function mcpCaller(request: McpRequest, { chosen, launcher }: Environment): Caller {
  const client = request.clientInfo?.name;
  // Over HTTP, the environment that the server started in says nothing about the caller.
  const started = request.transport === 'stdio' ? launcher : undefined;
  const { session, thread, parent } = turnOf(request);
  return {
    host: client === undefined ? noHost : available({ name: hostOfClient(client) ?? client }, 'clientInfo'),
    session: session ? available({ sessionId: session }, '_meta') : (started?.session ?? noSession),
    workspace: chosen ?? started?.workspace ?? noWorkspace,
    lineage: session && thread ? threadLineage(session, thread, parent) : noLineage,
    conversation: thread,
    root: session,
  };
}

export function withRoot(caller: Caller, directory: string | undefined): Caller {
  return directory
    ? { ...caller, workspace: available({ root: platform.worktreeOf(directory) }, 'roots') }
    : caller;
}

/**
 * The keys of `_meta` under which any host sends this id. All are tried, since a client may not name itself.
 */
function placesOf(id: 'toolUseId' | 'session' | 'agent' | 'parent'): string[] {
  return Object.values(hosts).flatMap(({ meta }) => meta?.[id] ?? []);
}

const places = {
  toolUseId: placesOf('toolUseId'),
  session: placesOf('session'),
  thread: placesOf('agent'),
  parent: placesOf('parent'),
};

/** The ids that a host sends with a call. */
export function turnOf({ meta }: McpRequest): Partial<Record<keyof typeof places, string>> {
  const first = (paths: string[]) => meta && paths.map((path) => textIn(valueAt(meta, path))).find(Boolean);
  return {
    toolUseId: first(places.toolUseId),
    session: first(places.session),
    thread: first(places.thread),
    parent: first(places.parent),
  };
}

function threadLineage(root: string, conversation: string, parent?: string): Caller['lineage'] {
  if (conversation === root) {
    return available({ conversation, root, depth: 0 }, '_meta');
  }
  if (parent === root) {
    const subagent = Object.freeze({ id: conversation });
    return available({ conversation, root, parent, depth: 1, subagent }, '_meta');
  }
  return unavailable('the client does not say how deep this subagent is: set lineage: true');
}
