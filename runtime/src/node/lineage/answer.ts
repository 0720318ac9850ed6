// Answers "which agent is this?" from the tree.

import type { AgentLineage, AgentLineageNode } from '@agent-bundle/runtime';
import type { Sighting } from '../../identity/hook.ts';
import { lineageOf } from '../../identity/hosts.ts';
import { adopt } from './observe.ts';
import { find } from './place.ts';
import type { Agent, OpenCall, Roster } from './roster.ts';

/** An MCP request, by whatever its host sends to tie it to a hook. */
export interface CallQuestion {
  readonly toolUseId?: string;
  readonly thread?: string;
  readonly parent?: string;
  /** A host that sends no id leaves the tool's name and the digest of its arguments. */
  readonly tool?: { readonly name: string; readonly digest: string };
}

export type Question = { readonly sighting: Sighting } | { readonly call: CallQuestion };

export interface Whereabouts {
  readonly agent?: Pick<Agent, 'conversation' | 'root' | 'host' | 'session' | 'workspace'>;
  /** Or the reason why it is not known. */
  readonly lineage: AgentLineage | string;
}

/**
 * How long an open call is remembered. A denied call gets no `tool/after` to close it, and a permission
 * prompt may take a while.
 */
const callLastsMs = 30 * 60 * 1000;
/** The deepest tree that is walked. It also ends the walk if payloads make the parents form a cycle. */
const deepest = 64;

export function answer(roster: Roster, question: Question): Whereabouts {
  const agent =
    'call' in question
      ? callerOf(roster, question.call)
      : (find(roster, question.sighting) ?? 'the event does not tell which agent it is from');
  if (typeof agent === 'string') {
    return { lineage: agent };
  }
  const { conversation, root, host, session, workspace } = agent;
  const node = nodeOf(roster, agent);
  return {
    agent: { conversation, root, host, session, workspace },
    lineage: node
      ? { ...node, tree: treeOf(roster, agent) }
      : 'several agents were starting subagents at once, and the host has not yet said which one started this agent',
  };
}

function callerOf(roster: Roster, { toolUseId, thread, parent, tool }: CallQuestion): Agent | string {
  const named = roster.get(thread);
  const namedParent = roster.get(parent);
  if (named) {
    return namedParent ? adopt(roster, namedParent, named.conversation) : named;
  }
  const matches = ({ host }: Agent, { id, at, name = '', digest }: OpenCall) =>
    tool
      ? digest === tool.digest && isNamed(host, name, tool.name) && at > Date.now() - callLastsMs
      : id === toolUseId;
  const [caller, rival] = roster.all().filter((agent) => agent.calls.some((call) => matches(agent, call)));
  if (rival) {
    return 'several agents are making this same call, and the host does not say which one this is';
  }
  return caller ?? "no hook told of this call: check that the host runs the plugin's hooks";
}

/** Hosts put a prefix before a tool's name, and respell its punctuation. */
function isNamed(host: string, inHook: string, tool: string): boolean {
  const plain = (name: string) => name.replace(/[^A-Za-z0-9]/g, '_');
  return plain(inHook).endsWith(plain(lineageOf(host).beforeToolName + tool));
}

function nodeOf(roster: Roster, agent: Agent): AgentLineageNode | undefined {
  const { conversation, root, parent, type } = agent;
  if (conversation === root) {
    return { conversation, root, depth: 0 };
  }
  for (let depth = 1, above = parent; above && depth <= deepest; depth++) {
    if (above === root) {
      return { conversation, root, parent, depth, subagent: { id: conversation, ...(type && { type }) } };
    }
    above = roster.get(above)?.parent;
  }
  return undefined;
}

function treeOf(roster: Roster, self: Agent): AgentLineage['tree'] {
  const others = roster.all().filter((agent) => agent.isLive && agent !== self);
  others.sort((a, b) => a.startedAt - b.startedAt);
  const nodes = (belongs: (agent: Agent) => boolean) =>
    others.filter(belongs).flatMap((agent) => nodeOf(roster, agent) ?? []);
  return {
    children: nodes(({ parent }) => parent === self.conversation),
    siblings: nodes(({ parent }) => parent !== undefined && parent === self.parent),
    roots: nodes(
      ({ conversation, root, repository }) =>
        conversation === root && root !== self.root && repository === self.repository,
    ),
  };
}
