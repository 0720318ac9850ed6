// Shows one run at a time, from its progress to its result and the time that it took.

import type { Route } from '../catalog.ts';
import { type Child, fill, h } from '../dom.ts';
import { badge, button, callout, card, duration, empty, tabs, title } from '../show/parts.ts';
import { setActivity } from './activity.ts';
import { type Result, showFault, stoppedResult, viewsOf } from './report.ts';
import { type Notes, progressPanel, type Running, taskLine, watchForBlock } from './running.ts';

export interface Outcome {
  element: HTMLElement;
  /** Starts a run of the route, and cancels the one before. */
  start(route: Route, work: (running: Running) => Promise<Result>): Promise<void>;
}

/** `pageId` is the route on whose page it stands. */
export function outcome(
  pageId: string,
  heading = 'Result',
  idle = 'Run it to see the result here.',
): Outcome {
  const status = h('div.status', { role: 'status' });
  // A run that the next one replaced may still block the server, so this outlasts the body.
  const blocks = h('div.panel.stack');
  const body = h('div.outcome', null, empty('', idle));
  let current: AbortController | undefined;
  let lastTab: string | undefined;

  const begin = (route: Route, own: AbortController, notes: Notes): Running => {
    const { element, ...panel } = progressPanel(notes, own.signal);
    const block = watchForBlock(blocks, route.serverId !== undefined || route.config.runtime === 'shared');
    const cancel = () => {
      own.abort();
      fill(status, badge('warn', 'Cancelling'));
    };
    fill(status, button('Cancel', cancel), badge('accent', 'Running'));
    fill(body, element);
    setActivity(own, pageId, 'running');
    return {
      ...panel,
      hear(event) {
        block(event);
        panel.hear(event);
      },
      ask(question) {
        panel.ask(question);
        setActivity(own, pageId, question ? 'asking' : 'running');
      },
    };
  };

  const finish = (route: Route, result: Result, notes: Notes, remark?: Child) => {
    const { ms, cold, task } = notes;
    const took = ms !== undefined && h('span.took', null, duration(ms), cold && ' with start-up');
    fill(status, took, badge(result.verdict.tone, result.verdict.label));
    const views = viewsOf(result, notes);
    const { bar, panel } = tabs('Result', views, lastTab);
    bar.onclick = () => {
      lastTab = panel.ariaLabel ?? undefined;
    };
    const above = [
      task && h('p.hint', null, taskLine(task, true)),
      remark,
      result.lead,
      showFault(route, result, notes),
    ];
    const count = Object.keys(views).length;
    const isAlone = count === 1 && !views.Log;
    fill(body, h('div.panel.stack', null, above), count > 0 && [!isAlone && bar, panel]);
  };

  return {
    element: card([title(heading), status], blocks, body),
    async start(route, work) {
      const replaced = current;
      replaced?.abort();
      const own = new AbortController();
      current = own;
      const notes: Notes = { cold: false, lines: [], faults: [] };
      const remarks: Child[] = [replaced && h('p.hint', null, 'This run cancelled the one before it.')];
      const result = await work(begin(route, own, notes)).then((answered) => {
        remarks.push(
          own.signal.aborted &&
            callout('warn', 'Too late to cancel', 'It answered before the cancel took effect.'),
        );
        return answered;
      }, stoppedResult);
      setActivity(own, pageId);
      if (current === own) {
        current = undefined;
        finish(route, result, notes, remarks);
      }
    },
  };
}
