// Reads what a hook printed as its host would, and says what the host then does.

import type { EventOutcome } from 'agent-bundle';
import { outcomeOf } from '../../../src/hook/outcome.ts';
import type { AnswerForms } from '../../../src/hook/table.ts';
import type { JsonObject } from '../catalog.ts';
import { h } from '../dom.ts';
import { jsonBlock, textBlock } from '../show/code.ts';
import { callout } from '../show/parts.ts';
import type { Result, Verdict } from './report.ts';

interface Printed {
  output: string[];
  log: string[];
  code: number;
}

const verdicts: Record<EventOutcome, Verdict> = {
  allow: { tone: 'good', label: 'Allowed' },
  ask: { tone: 'accent', label: 'Asks the user' },
  deny: { tone: 'warn', label: 'Denied' },
  continue: { tone: 'muted', label: 'No decision' },
};

/** Every host takes this exit code for a denial. */
const denyingCode = 2;

export function resultOfHook(event: string, forms: AnswerForms, { output, log, code }: Printed): Result {
  const text = output.join('\n');
  const answer = parse(text);
  const outcome = code === denyingCode ? 'deny' : outcomeOf(forms, answer);
  // A hook says on one line of stderr what failed, or what its host could not be told.
  const problem = log.findLast((line) => line.includes(`event:${event}`));
  const views = { Answer: () => showAnswer(text, answer) };
  if (code === 0 && !problem?.includes(`event:${event} failed: `)) {
    return { verdict: verdicts[outcome], lead: problem && callout('warn', 'The hook warns', problem), views };
  }
  const effect = outcome === 'deny' ? 'the host is told to deny' : 'the host is not told to deny';
  return {
    verdict: { tone: 'bad', label: outcome === 'deny' ? 'Failed, and denied' : 'Failed' },
    lead: callout('bad', `The hook failed, and ${effect}`, problem ?? `It ended with exit code ${code}.`),
    views,
  };
}

function parse(text: string): JsonObject | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function showAnswer(text: string, answer: JsonObject | undefined): HTMLElement {
  if (text === '' || text === '{}') {
    return h('p.quiet', null, 'No decision and no context. The host goes on as it would without the hook.');
  }
  return answer ? jsonBlock(answer) : textBlock(text);
}
