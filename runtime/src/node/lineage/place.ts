// Finds the agent that an event is about, and places a new one in the tree.

import type { Sighting } from '../../identity/hook.ts';
import { lineageOf } from '../../identity/hosts.ts';
import { repositoryOf } from '../workspace.ts';
import type { Agent, Roster } from './roster.ts';

/** A spawn that was denied gets no `tool/after`, so it has to lapse. */
const spawnLastsMs = 10 * 60 * 1000;

export function find(roster: Roster, sighting: Sighting): Agent | undefined {
  const { host, event, agent, session, childSession, parentSession, agentType } = sighting;
  if (lineageOf(host).parents !== 'conversation' || agent) {
    return roster.get(agent ?? session);
  }
  if (event !== 'agent/stop') {
    return bySession(roster, session);
  }
  const parent = bySession(roster, parentSession ?? session);
  const children = roster.all().filter((one) => parent && one.parent === parent.conversation);
  const ofType = children.filter((one) => one.type === agentType);
  return bySession(roster, childSession) ?? only(ofType.filter((one) => one.isLive)) ?? only(ofType);
}

/** Gives nothing when the event could be from more than one agent. */
export function place(roster: Roster, sighting: Sighting): Agent | undefined {
  const { host, agent, session } = sighting;
  const found = find(roster, sighting);
  if (found || !session) {
    return found;
  }
  if (lineageOf(host).parents === 'conversation') {
    return placeByConversation(roster, sighting, session);
  }
  if (agent && sighting.parent) {
    return placeByName(roster, sighting, agent, sighting.parent);
  }
  const root =
    roster.get(session) ?? add(roster, sighting, { conversation: session, root: session, session });
  if (!agent) {
    return root;
  }
  const parent = claimSpawn(roster, root, sighting.agentType);
  return add(roster, sighting, {
    conversation: agent,
    root: session,
    session,
    parent,
    type: sighting.agentType,
  });
}

/** An unknown parent must be the main agent, because every subagent's start is reported. */
function placeByName(roster: Roster, sighting: Sighting, agent: string, parent: string): Agent {
  const { root } =
    roster.get(parent) ?? add(roster, sighting, { conversation: parent, root: parent, session: parent });
  return add(roster, sighting, {
    conversation: agent,
    root,
    session: agent,
    parent,
    type: sighting.agentType,
  });
}

/**
 * Finds the parent on a host that does not name it: the agent whose spawning call is open, or else the main
 * agent.
 */
function claimSpawn(roster: Roster, root: Agent, type: string | undefined): string | undefined {
  const fits = ({ at, name }: Agent['spawns'][number]) =>
    at > Date.now() - spawnLastsMs && (!name || !type || name === type);
  const spawners = roster.all().filter((one) => one.root === root.conversation && one.spawns.some(fits));
  const [spawner = root, rival] = spawners;
  if (rival) {
    return undefined;
  }
  const claimed = spawner.spawns.find(fits);
  spawner.spawns = spawner.spawns.filter((spawn) => spawn !== claimed);
  roster.save(spawner);
  return spawner.conversation;
}

/** The host announces a subagent under one id, and then sends its events under a new conversation. */
function placeByConversation(roster: Roster, sighting: Sighting, session: string): Agent | undefined {
  const { event, agent, agentType: type, spawnCall } = sighting;
  if (event === 'agent/stop') {
    return undefined;
  }
  if (!agent) {
    return placeConversation(roster, sighting, session);
  }
  const from = sighting.parentSession ?? session;
  const parent =
    bySession(roster, from) ?? placeConversation(roster, { ...sighting, spawnCall: undefined }, from);
  const own = from === session ? undefined : session;
  return (
    parent &&
    add(roster, sighting, {
      conversation: agent,
      root: parent.root,
      parent: parent.conversation,
      session: own,
      type,
      spawnCall,
    })
  );
}

function placeConversation(roster: Roster, sighting: Sighting, session: string): Agent | undefined {
  const { event, spawnCall, workspace } = sighting;
  const repository = workspace && repositoryOf(workspace);
  const unheard = roster.all().filter((one) => one.isLive && one.session === undefined);
  const candidates = unheard.filter((one) =>
    spawnCall ? one.spawnCall === spawnCall : one.repository === repository,
  );
  if (event === 'session/start' || event === 'prompt/submit' || (candidates.length === 0 && !spawnCall)) {
    return add(roster, sighting, { conversation: session, root: session, session });
  }
  const subagent = only(candidates);
  if (subagent) {
    subagent.session = session;
    roster.save(subagent);
  }
  return subagent;
}

type Place = Pick<Agent, 'conversation' | 'root' | 'session' | 'parent' | 'type' | 'spawnCall'>;

export function add(
  roster: Roster,
  { host, workspace }: Pick<Sighting, 'host' | 'workspace'>,
  at: Place,
): Agent {
  const now = Date.now();
  const repository = workspace && repositoryOf(workspace);
  const agent = {
    ...at,
    host,
    workspace,
    repository,
    isLive: true,
    startedAt: now,
    seenAt: now,
    spawns: [],
    calls: [],
  };
  roster.save(agent);
  return agent;
}

function bySession(roster: Roster, session: string | undefined): Agent | undefined {
  return session ? (roster.get(session) ?? roster.all().find((one) => one.session === session)) : undefined;
}

function only<T>(list: T[]): T | undefined {
  return list.length === 1 ? list[0] : undefined;
}
