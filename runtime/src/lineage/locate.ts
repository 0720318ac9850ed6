// Completes a caller from the live tree.

import type { Artifact } from '../artifact/artifact.ts';
import { sightingOf } from '../identity/hook.ts';
import type { Caller } from '../identity/identify.ts';
import { turnOf } from '../identity/mcp.ts';
import { available, known, textIn, unavailable } from '../identity/observed.ts';
import type { Opening } from '../request/scope.ts';
import { askShared } from '../shared/ask.ts';
import { digestOfValue } from '../state/json.ts';
import type { Answer, Question } from './answer.ts';

export async function locate(opening: Opening, caller: Caller): Promise<Caller> {
  const question = questionOf(opening);
  if (!question) {
    return caller;
  }
  const { agent, lineage } = await ask(opening.artifact, question);
  const placed = typeof lineage === 'string' ? undefined : available(deepFreeze(lineage), 'agent-tree');
  const located = {
    ...caller,
    lineage: placed ?? (known(caller.lineage) ? caller.lineage : unavailable(lineage as string)),
    ...(agent && { conversation: agent.conversation, root: agent.root }),
  };
  if (!agent || 'sighting' in question) {
    return located;
  }
  // The hook is newer than the server's environment: the session may have been cleared, and the agent moved.
  return {
    ...located,
    host: available({ name: agent.host }, 'hook'),
    ...(agent.session && { session: available({ sessionId: agent.session }, 'hook') }),
    ...(agent.workspace && { workspace: available({ root: agent.workspace }, 'hook') }),
  };
}

function questionOf({ observed: { event, mcp }, capability }: Opening): Question | undefined {
  if (event) {
    const sighting = sightingOf(event.canonical, event.native);
    return sighting.session ? { sighting } : undefined;
  }
  // A caller over HTTP is not one of this machine's agents.
  if (mcp?.transport !== 'stdio') {
    return undefined;
  }
  const { thread, parent } = turnOf(mcp);
  const toolUseId = textIn(mcp.meta?.['claudecode/toolUseId']) ?? textIn(mcp.meta?.callId);
  if (toolUseId || thread || capability.kind !== 'tool') {
    return { call: { toolUseId, thread, parent } };
  }
  const name = capability.id.slice(capability.id.indexOf('/') + 1);
  return { call: { tool: { name, digest: digestOfValue(mcp.arguments ?? {}) } } };
}

/** With no runtime to ask, the tree is read from its mirror. */
async function ask(artifact: Artifact, question: Question): Promise<Answer> {
  const asked = await askShared(artifact, question);
  if ('answer' in asked) {
    return asked.answer as Answer;
  }
  return (await import('./live.ts')).answerQuestion(artifact, question);
}

function deepFreeze<T>(value: T): T {
  if (typeof value === 'object' && value !== null) {
    Object.values(value).forEach(deepFreeze);
  }
  return Object.freeze(value);
}
