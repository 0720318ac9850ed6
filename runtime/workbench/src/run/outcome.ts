// Shows one run, from its progress to its result and the time that it took.

import type { AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import type { RunEvent } from '../api.ts';
import { type Child, fill, h, messageOf } from '../dom.ts';
import { textBlock } from '../show/code.ts';
import { showDocument } from '../show/document.ts';
import { badge, button, callout, card, duration, empty, tabs, title } from '../show/parts.ts';

const mostLogLines = 2000;

export interface Result {
  failed: boolean;
  document?: AgentDocument;
  /** The other tabs, by name. */
  views?: Record<string, () => Child>;
}

/** What a run in flight can tell the page. */
export interface Running {
  signal: AbortSignal;
  progress(progress: AgentProgress): void;
  log(text: string): void;
  /** Takes the events that every kind of run has. */
  hear(event: RunEvent): void;
  /** Shows a question in place of the progress. */
  ask(question: Child): void;
}

export interface Outcome {
  element: HTMLElement;
  /** Starts a run, and cancels the one before. */
  start(work: (running: Running) => Promise<Result>): Promise<void>;
  cancel(): void;
}

export function outcome(heading: Child = title('Result'), idle = 'Run it to see the result here.'): Outcome {
  const status = h('div.status', { role: 'status' });
  const body = h('div.outcome', null, empty('', idle));
  let current: AbortController | undefined;
  let lastTab: string | undefined;

  const finish = ({ failed, document, views }: Result, { ms, cold, lines }: Notes) => {
    const took = h('span.took', null, duration(ms), cold && ' with start-up');
    fill(status, took, failed ? badge('bad', 'Failed') : badge('good', 'Done'));
    const contents: Record<string, () => Child> = {
      ...(document && { Document: () => showDocument(document) }),
      ...views,
      ...(lines.length > 0 && { Log: () => textBlock(lines.join('\n')) }),
    };
    const { bar, panel } = tabs('Result', contents, lastTab);
    bar.onclick = () => {
      lastTab = panel.ariaLabel ?? undefined;
    };
    fill(body, Object.keys(contents).length > 1 && bar, panel);
  };

  return {
    element: card([heading, status], body),
    cancel: () => current?.abort(),
    async start(work) {
      current?.abort();
      const own = new AbortController();
      current = own;
      fill(
        status,
        button('Cancel', () => own.abort()),
        badge('accent', 'Running'),
      );
      const notes: Notes = { ms: 0, cold: false, lines: [] };
      // Work may wait for what never comes, such as an App that fails before it connects.
      const cancelled = new Promise<never>((_resolve, reject) =>
        own.signal.addEventListener('abort', reject),
      );
      const result = await Promise.race([work(follow(body, notes, own.signal)), cancelled]).catch(failureOf);
      if (current !== own) {
        return;
      }
      if (own.signal.aborted) {
        fill(status, badge('muted', 'Cancelled'));
        fill(body, empty('', idle));
      } else {
        finish(result, notes);
      }
    },
  };
}

interface Notes {
  ms: number;
  /** The server had to start first. */
  cold: boolean;
  lines: string[];
}

function failureOf(error: unknown): Result {
  return { failed: true, views: { Failure: () => callout('bad', 'It did not run', messageOf(error)) } };
}

function follow(body: HTMLElement, notes: Notes, signal: AbortSignal): Running {
  const bar = h('progress', { ariaLabel: 'Progress' });
  const caption = h('p.quiet');
  const latest = h('pre.tail');
  const panel = h('div.panel.running', null, bar, caption, latest);
  fill(body, panel);
  const log = (text: string) => {
    notes.lines.splice(0, notes.lines.push(text) - mostLogLines);
    fill(latest, notes.lines.slice(-8).join('\n'));
  };
  return {
    signal,
    log,
    progress({ completed, total, message }) {
      if (total) {
        Object.assign(bar, { max: total, value: completed });
      }
      const text = [total ? `${completed} of ${total}` : completed, message].filter(Boolean).join(' · ');
      fill(caption, text);
      notes.lines.splice(0, notes.lines.push(`progress: ${text}`) - mostLogLines);
    },
    hear(event) {
      if (event.type === 'failure') {
        throw new Error(event.message);
      }
      notes.cold ||= event.type === 'started';
      notes.ms += event.type === 'end' ? event.ms : 0;
      if (event.type === 'log') {
        log(event.text);
      }
    },
    ask(question) {
      fill(panel, question || [bar, caption, latest]);
      panel.querySelector<HTMLElement>('input, textarea, select, button')?.focus();
    },
  };
}
