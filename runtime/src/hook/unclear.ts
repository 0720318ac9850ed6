// Finds unclear results: those that look like a decision or a message to their author, but would tell the
// host nothing.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { EventResult } from 'agent-bundle';
import { leftOutOf } from '../document/document.ts';
import { canonicalJson } from '../schema/canonical.ts';

const outcomes: unknown[] = ['continue', 'allow', 'ask', 'deny'];

/** Says why a result is unclear, if it is. `given` is what its value says. */
export function doubtAbout(document: AgentDocument, given: EventResult): string | undefined {
  // A denial stands, whatever else is wrong with it.
  if (given.outcome === 'deny') {
    return undefined;
  }
  const { children, metadata } = document.root;
  const leftOut = leftOutOf(document);
  const shown = children.flatMap((node) => (node.kind === 'json' ? [node.value] : []));
  const other = [...leftOut, ...shown, metadata].find((value) => contradicts(value, given));
  if (other) {
    const { outcome } = other as EventResult;
    return `its result is unclear: another part of it says "${outcome}": give one answer, as the value of one Agent.Result`;
  }
  return isMute(document) || leftOut.some((value) => ['function', 'symbol'].includes(typeof value))
    ? 'its result reaches nobody: return { outcome } to decide, or <Agent.Context> to tell the model'
    : undefined;
}

/** A plain `continue` has no opinion, so it contradicts nothing. */
function contradicts(value: unknown, given: EventResult): boolean {
  const { outcome, updatedInput } = (value ?? {}) as Partial<EventResult>;
  if (!outcomes.includes(outcome)) {
    return false;
  }
  return (
    (outcome !== 'continue' && outcome !== given.outcome) ||
    (updatedInput !== undefined &&
      canonicalJson([updatedInput]) !== canonicalJson([given.updatedInput ?? null]))
  );
}

/**
 * Whether the document has content, such as the text 'Blocked!', but no value or context that a host would
 * get.
 */
function isMute({ value, root: { children } }: AgentDocument): boolean {
  return (
    value === undefined &&
    children.every((node) => node.kind !== 'context') &&
    children.some((node) => node.kind !== 'text' || node.text.trim() !== '')
  );
}
