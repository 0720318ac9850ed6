// Who a hook's payload says it is from.

import type { CanonicalEvent, EventPayload } from 'agent-bundle';
import { platform } from '../platform/platform.ts';
import type { Caller } from '../request/scope.ts';
import { factsOf, lineageOf, valueAt } from './hosts.ts';
import { available, textIn, unavailable } from './observed.ts';

/** The agent that an event is about, in the host's own ids. It is JSON, since it may cross to the runtime. */
export interface Sighting {
  readonly event: string;
  readonly host: string;
  /** The main agent's session id. Some hosts give each subagent a session id of its own instead. */
  readonly session?: string;
  readonly agent?: string;
  readonly agentType?: string;
  readonly workspace?: string;
  /** The agent that started this subagent, on a host that names it. */
  readonly parent?: string;
  /** The conversation that started this subagent. */
  readonly parentSession?: string;
  /** The tool call that started this subagent. */
  readonly spawnCall?: string;
  /** The conversation of the subagent that stops. */
  readonly childSession?: string;
}

export function sightingOf(canonical: CanonicalEvent, native: unknown): Sighting {
  const text = (name: keyof EventPayload) => textIn(canonical.payload[name]?.value);
  const { parentKey, spawnCallKey, childSessionKey } = lineageOf(canonical.provenance.host);
  const directory = directoryOf(text('cwd'), canonical.payload.workspaceRoots?.value);
  return {
    event: canonical.event,
    host: canonical.provenance.host,
    session: text('sessionId'),
    agent: text('agentId'),
    agentType: text('agentType'),
    workspace: directory && platform.worktreeOf(directory),
    parent: textIn(valueAt(native, parentKey)),
    parentSession: text('parentSessionId'),
    spawnCall: canonical.event === 'agent/start' ? text('toolUseId') : textIn(valueAt(native, spawnCallKey)),
    childSession: textIn(valueAt(native, childSessionKey)),
  };
}

/** Cursor sends `cwd` only with some events, so its roots decide, and `cwd` only chooses among them. */
function directoryOf(cwd: string | undefined, sent: unknown): string | undefined {
  const isPath = (value: unknown): value is string => typeof value === 'string' && platform.isAbsolute(value);
  const sep = platform.separator;
  const roots = Array.isArray(sent) ? sent.filter(isPath) : [];
  return (
    roots.find((root) => `${cwd}${sep}`.startsWith(root + sep)) ?? roots[0] ?? (isPath(cwd) ? cwd : undefined)
  );
}

export function hookCaller({ host, session, agent, workspace }: Sighting): Caller {
  const told = {
    host: available({ name: host }, 'hook'),
    session: session ? available({ sessionId: session }, 'hook') : unavailable('the event has no session'),
    workspace: workspace
      ? available({ root: workspace }, 'hook')
      : unavailable('the event names no directory'),
  };
  if (!session) {
    return { ...told, lineage: unavailable('the event has no session') };
  }
  if (lineageOf(host).parents === 'conversation') {
    const lineage = unavailable(
      `${factsOf(host).title} does not say whether a conversation is a subagent: set lineage: true`,
    );
    return { ...told, lineage, conversation: agent ?? session };
  }
  if (agent && lineageOf(host).parents === 'name') {
    const lineage = unavailable("the host does not name a subagent's root: set lineage: true");
    return { ...told, lineage, conversation: agent };
  }
  const lineage = agent
    ? unavailable("the host does not name a subagent's parent: set lineage: true")
    : available({ conversation: session, root: session, depth: 0 }, 'hook');
  return { ...told, lineage, conversation: agent ?? session, root: session };
}
