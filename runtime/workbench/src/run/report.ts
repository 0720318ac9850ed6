// What is said of a run that has ended: its result or why it has none, and where it threw.

import type { AgentDocument } from '@agent-bundle/runtime';
import { placeIn } from '../../../src/error/place.ts';
import type { Route } from '../catalog.ts';
import { type Child, h, messageOf } from '../dom.ts';
import { textBlock } from '../show/code.ts';
import { showDocument } from '../show/document.ts';
import { callout, type Tone } from '../show/parts.ts';
import { type Stop, Stopped } from './feed.ts';
import type { Notes } from './running.ts';

export interface Verdict {
  tone: Tone;
  label: string;
}

export interface Result {
  verdict: Verdict;
  /** Stands above the tabs. */
  lead?: Child;
  document?: AgentDocument;
  /** The other tabs, by name. */
  views?: Record<string, () => Child>;
}

export function verdictOf(failed: boolean): Verdict {
  return failed ? { tone: 'bad', label: 'Failed' } : { tone: 'good', label: 'Done' };
}

const stops: Record<Stop, Verdict & { heading: string; text: string }> = {
  'not-run': { ...verdictOf(true), heading: 'It did not run', text: '' },
  'no-answer': {
    ...verdictOf(true),
    heading: 'No answer',
    text: 'It may have done some or all of its work.',
  },
  cancelled: {
    tone: 'muted',
    label: 'Cancelled',
    heading: 'The call was cancelled',
    text: 'What it had done stays done. In a server, code that does not watch its signal goes on.',
  },
  killed: {
    tone: 'muted',
    label: 'Cancelled',
    heading: 'The server was stopped',
    text: 'The next run starts it again, without the state that it held in memory.',
  },
};

export function stoppedResult(error: unknown): Result {
  const { heading, text, ...verdict } = stops[error instanceof Stopped ? error.how : 'no-answer'];
  return { verdict, lead: callout(verdict.tone, heading, `${messageOf(error)} ${text}`.trim()) };
}

export function viewsOf({ document, views }: Result, notes: Notes): Record<string, () => Child> {
  return {
    ...(document && { Document: () => showDocument(document) }),
    ...views,
    ...(notes.lines.length > 0 && { Log: () => showLog(notes) }),
  };
}

function showLog({ lines, overlapped }: Notes): Child {
  const caveat = 'The server had other runs at the same time, so some of these lines may be theirs.';
  return [overlapped && h('p.hint', null, caveat), textBlock(lines.join('\n'))];
}

/** A server's other routes may fail meanwhile, and a throw that nothing caught belongs to no route. */
export function showFault(route: Route, { verdict, document }: Result, { faults }: Notes): Child {
  const own = faults.find(({ routeId }) => routeId === route.id);
  const fault = own ?? (verdict.tone === 'bad' ? faults.findLast(({ routeId }) => !routeId) : undefined);
  const place = fault && placeIn(fault.description);
  const threw = document?.root.children.some((node) => node.kind === 'error' && node.code === 'route-failed');
  if (!fault || !(place || threw)) {
    return undefined;
  }
  const summary = place
    ? ['Thrown at ', h('code', null, place)]
    : ['Thrown under ', h('code', null, route.source), '. What was thrown names no line of your code.'];
  return h('details.fault', null, h('summary', null, summary), textBlock(fault.description));
}
