// Reads a hook's answer as its host would. The test harness and the Workbench use this, and no artifact does.

import type { EventOutcome } from 'agent-bundle';
import type { JsonObject } from '../artifact/entry.ts';
import type { AnswerForms } from './table.ts';

export function outcomeOf(
  { deny, ask, allow, allowRewrite }: AnswerForms,
  output?: JsonObject,
): EventOutcome {
  if (fits(deny, output)) {
    return 'deny';
  }
  if (fits(ask, output)) {
    return 'ask';
  }
  return fits(allow, output) || fits(allowRewrite, output) ? 'allow' : 'continue';
}

/**
 * Whether an answer was made from this form. It must have all of the form's fixed values. If the form has
 * only placeholders, it must have the key of one.
 */
function fits(form?: JsonObject, output: JsonObject = {}): boolean {
  const sent = new Map(leavesOf(output));
  const leaves = leavesOf(form ?? {});
  const fixed = leaves.filter(([, value]) => !String(value).startsWith('$'));
  return fixed.length > 0
    ? fixed.every(([key, value]) => sent.get(key) === value)
    : leaves.some(([key]) => sent.has(key));
}

function leavesOf(value: unknown, key = ''): [string, unknown][] {
  if (typeof value !== 'object' || value === null) {
    return [[key, value]];
  }
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, `${key}.${name}`));
}
