// A run in flight: what it can tell the page, and the panel that shows that.

import type { AgentProgress } from '@agent-bundle/runtime';
import type { Fault } from '../../../src/dev/notes.ts';
import { type Child, fill, h } from '../dom.ts';
import { button, callout } from '../show/parts.ts';
import { order, type RunEvent, type Task } from './feed.ts';

const mostLogLines = 2000;

export interface Running {
  /** Aborted when the user cancels. */
  signal: AbortSignal;
  progress(progress: AgentProgress): void;
  log(text: string): void;
  /** Takes the events that every kind of run has. */
  hear(event: RunEvent): void;
  /** Shows a question in place of the progress. */
  ask(question: Child): void;
}

/** What a run gathers beside its result. */
export interface Notes {
  ms?: number;
  /** The server had to start first. */
  cold: boolean;
  lines: string[];
  /** The server had other runs meanwhile, and its stderr does not say which one printed a line. */
  overlapped?: boolean;
  faults: Fault[];
  task?: Task;
}

export function progressPanel(notes: Notes, signal: AbortSignal): Running & { element: HTMLElement } {
  const task = h('p.hint');
  const bar = h('progress', { ariaLabel: 'Progress' });
  const caption = h('p.quiet');
  const latest = h('pre.tail');
  const asked = h('div');
  const keep = (line: string) => notes.lines.splice(0, notes.lines.push(line) - mostLogLines);
  const log = (text: string) => {
    keep(text);
    fill(latest, notes.lines.slice(-8).join('\n'));
  };
  return {
    element: h('div.panel.running', null, task, asked, bar, caption, latest),
    signal,
    log,
    progress({ completed, total, message }) {
      if (total) {
        Object.assign(bar, { max: total, value: completed });
      }
      const text = [total ? `${completed} of ${total}` : completed, message].filter(Boolean).join(' · ');
      fill(caption, text);
      keep(`progress: ${text}`);
    },
    hear(event) {
      if (event.type === 'queued' || event.type === 'accepted') {
        fill(caption, event.type === 'queued' && 'It starts when one of the other runs ends.');
      } else if (event.type === 'started') {
        notes.cold = true;
      } else if (event.type === 'overlapped') {
        notes.overlapped = true;
      } else if (event.type === 'end') {
        notes.ms = (notes.ms ?? 0) + event.ms;
      } else if (event.type === 'log') {
        log(event.text);
      } else if (event.type === 'fault') {
        notes.faults.push(event.fault);
      } else if (event.type === 'task') {
        notes.task = event.task;
        fill(task, taskLine(event.task));
      }
    },
    ask(question) {
      fill(asked, question);
      asked.querySelector<HTMLElement>('input, textarea, select, button')?.focus();
    },
  };
}

/** Once the run `isOver`, nothing follows the task, so a status that can change is no longer known. */
export function taskLine({ taskId, status }: Task, isOver = false): Child {
  const isOld = isOver && (status === 'working' || status === 'input_required');
  return ['Task ', h('code', null, taskId), ': ', isOld && 'last seen as ', status.replace('_', ' ')];
}

/** Gives a listener that says in `holder` when a run goes on after its cancel, for as long as it does. */
export function watchForBlock(holder: HTMLElement, isServer: boolean): (event: RunEvent) => void {
  const notice = h('div.stack.blocked', { role: 'alert' });
  return (event) => {
    if (event.type === 'blocked') {
      const what = isServer ? 'The server' : 'The program';
      const kill = button(isServer ? 'Restart the server' : 'Kill it', () =>
        order(event.run, { kill: true }),
      );
      const why = `${what} has not acted on the cancel. Code that never awaits, such as a synchronous loop, blocks it.`;
      holder.append(fill(notice, callout('warn', 'It is still running', why), kill));
    } else if (event.type === 'end') {
      notice.remove();
    }
  };
}
