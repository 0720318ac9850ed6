// Applies one event to the tree.

import type { CanonicalEvent } from 'agent-bundle';
import type { Sighting } from '../../identity/hook.ts';
import { lineageOf } from '../../identity/hosts.ts';
import { textIn } from '../../identity/observed.ts';
import { digestOfValue } from '../digest.ts';
import { repositoryOf } from '../workspace.ts';
import { add, place } from './place.ts';
import type { Agent, OpenCall, Roster } from './roster.ts';

/** These show that an agent is at work again. Others may arrive late, after its stop. */
const signsOfLife = new Set(['session/start', 'prompt/submit', 'agent/start', 'tool/before']);
const mostOpenCalls = 64;
/** `seenAt` is this coarse so that most events change no file. */
const seenEveryMs = 60 * 1000;

export function observe(roster: Roster, sighting: Sighting, canonical: CanonicalEvent): void {
  const { event, workspace } = sighting;
  const agent = place(roster, sighting);
  if (!agent) {
    return;
  }
  if (workspace && workspace !== agent.workspace) {
    agent.workspace = workspace;
    agent.repository = repositoryOf(workspace);
  }
  agent.type ??= sighting.agent && sighting.agentType;
  for (const one of [agent, roster.get(agent.root) ?? agent]) {
    one.isLive ||= signsOfLife.has(event);
    one.seenAt = Date.now() - one.seenAt > seenEveryMs ? Date.now() : one.seenAt;
    roster.save(one);
  }
  if (event === 'tool/before') {
    openCall(agent, canonical);
  } else if (event === 'tool/after' || event === 'tool/failure') {
    closeCall(roster, agent, canonical);
  } else if (event === 'agent/stop' && agent.conversation !== agent.root) {
    stop(roster, agent);
  } else if (event === 'session/end') {
    for (const one of roster.all().filter((other) => other === agent || other.root === agent.conversation)) {
      stop(roster, one);
    }
  }
  roster.save(agent);
}

/** A stopped agent is no longer listed, but its record is kept, since a hook may deny the stop. */
function stop(roster: Roster, agent: Agent): void {
  roster.save(Object.assign(agent, { isLive: false, spawns: [], calls: [] }));
}

function isTool({ host }: Agent, sort: 'mcpTool' | 'spawnTool', name: string): boolean {
  const pattern = lineageOf(host)[sort];
  return pattern !== undefined && new RegExp(pattern).test(name);
}

function openCall(agent: Agent, canonical: CanonicalEvent): void {
  const name = textIn(canonical.payload.toolName?.value) ?? '';
  const id = textIn(canonical.payload.toolUseId?.value) ?? canonical.idempotencyKey;
  const input = canonical.payload.toolInput?.value ?? {};
  const opened = (calls: OpenCall[], call: Partial<OpenCall>) =>
    [...calls.filter((open) => open.id !== id), { id, at: Date.now(), ...call }].slice(-mostOpenCalls);
  if (isTool(agent, 'mcpTool', name)) {
    agent.calls = opened(agent.calls, { name, digest: digestOfValue(input) });
  } else if (isTool(agent, 'spawnTool', name)) {
    agent.spawns = opened(agent.spawns, { name: textIn(Object(input).subagent_type) });
  }
}

/** On a host that gives calls no ids, a call is known by its tool and its arguments. */
function openedAs({ calls }: Agent, { payload }: CanonicalEvent): string | undefined {
  const alike = calls.filter(({ name }) => name === payload.toolName?.value);
  return alike.find(({ digest }) => digest === digestOfValue(payload.toolInput?.value ?? {}))?.id;
}

function closeCall(roster: Roster, agent: Agent, canonical: CanonicalEvent): void {
  const id = canonical.payload.toolUseId?.value ?? openedAs(agent, canonical);
  agent.calls = agent.calls.filter((call) => call.id !== id);
  if (!isTool(agent, 'spawnTool', textIn(canonical.payload.toolName?.value) ?? '')) {
    return;
  }
  const childId = childIn(canonical.payload.toolResponse?.value);
  const hasClaimed = roster.get(childId)?.parent === agent.conversation;
  // On some hosts the spawning call returns before the subagent starts. If its result has no id, keep the
  // spawn open for the subagent to claim.
  const isAwaited = !childId && lineageOf(agent.host).spawnReturnsEarly;
  if (!hasClaimed && !isAwaited) {
    agent.spawns = agent.spawns.filter((spawn) => spawn.id !== id);
  }
  if (childId) {
    adopt(roster, agent, childId);
  }
}

/** Records a parent that the host has named, which settles any doubt. */
export function adopt(roster: Roster, parent: Agent, conversation: string): Agent {
  const { root, session } = parent;
  const child =
    roster.get(conversation) ??
    Object.assign(add(roster, parent, { conversation, root, session }), { isLive: false });
  if (child !== parent && conversation !== root) {
    child.parent = parent.conversation;
    roster.save(child);
  }
  return child;
}

/** The subagent's id in a spawn's result, which Codex sends as JSON text. */
function childIn(response: unknown): string | undefined {
  if (typeof response === 'string') {
    return response.match(/"agent_id"\s*:\s*"([^"]+)"/)?.[1];
  }
  return textIn(Object(response).agentId) ?? textIn(Object(response).agent_id);
}
