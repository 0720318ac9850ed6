// Completes a caller from the live tree.

import type { Artifact } from '../../artifact/artifact.ts';
import { wireName } from '../../artifact/name.ts';
import { sightingOf } from '../../identity/hook.ts';
import { turnOf } from '../../identity/mcp.ts';
import { available, known, unavailable } from '../../identity/observed.ts';
import type { Caller, Scope } from '../../request/scope.ts';
import { digestOfValue } from '../digest.ts';
import { askShared } from '../socket/ask.ts';
import type { Question, Whereabouts } from './answer.ts';

export async function locate(scope: Scope): Promise<Caller> {
  const { caller } = scope;
  const question = questionOf(scope);
  if (!question) {
    return caller;
  }
  const { agent, lineage } = await ask(scope.artifact, question);
  const placed = typeof lineage === 'string' ? undefined : available(deepFreeze(lineage), 'agent-tree');
  const located = {
    ...caller,
    lineage: placed ?? (known(caller.lineage) ? caller.lineage : unavailable(lineage as string)),
    ...(agent && { conversation: agent.conversation, root: agent.root }),
  };
  if (!agent || 'sighting' in question) {
    return located;
  }
  // Prefer the hook's values to the server's environment, which is older. Since the server started, the
  // session may have been cleared or the agent may have changed directory.
  return {
    ...located,
    host: available({ name: agent.host }, 'hook'),
    ...(agent.session && { session: available({ sessionId: agent.session }, 'hook') }),
    ...(agent.workspace && { workspace: available({ root: agent.workspace }, 'hook') }),
  };
}

function questionOf({ observed: { event, mcp }, contract }: Scope): Question | undefined {
  if (event) {
    const sighting = sightingOf(event.canonical, event.native);
    return sighting.session ? { sighting } : undefined;
  }
  // A caller over HTTP is not one of this machine's agents.
  if (mcp?.transport !== 'stdio') {
    return undefined;
  }
  const { toolUseId, thread, parent } = turnOf(mcp);
  if (toolUseId || thread || contract.kind !== 'tool') {
    return { call: { toolUseId, thread, parent } };
  }
  const name = wireName(contract);
  return { call: { tool: { name, digest: digestOfValue(mcp.arguments ?? {}) } } };
}

/** With no runtime to ask, the tree is read from its mirror. */
async function ask(artifact: Artifact, question: Question): Promise<Whereabouts> {
  const asked = await askShared(artifact, question);
  if ('answer' in asked) {
    return asked.answer as Whereabouts;
  }
  return (await import('./live.ts')).answerQuestion(artifact, question);
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) {
    Object.values(value).forEach(deepFreeze);
  }
  return Object.freeze(value);
}
