// Sends an event to the built hook of each host, in that host's own words, and shows each answer.

import { run } from '../api.ts';
import type { Build, JsonObject, Route, View } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { jsonBlock, textBlock } from '../show/code.ts';
import { button, callout, card, empty, title } from '../show/parts.ts';
import { type Outcome, outcome, type Result, type Running } from './outcome.ts';

interface Lane {
  element: HTMLElement;
  answer: Outcome;
  send(): void;
}

export function simulator({ id }: Route): View {
  const event = id.slice('event:'.length);
  const lanes = new Map<string, Lane>();
  const holder = h('div.stack');
  const sendAll = button('Send to every host', () => {
    for (const lane of lanes.values()) {
      lane.send();
    }
  });
  sendAll.classList.add('primary');
  const lead = h('p.quiet', null, 'Each payload starts as a sample of what that host sends. Edit it freely.');
  let shown: string | undefined;
  return {
    element: h('div.stack', null, h('div.actions', null, sendAll, lead), holder),
    update({ build }) {
      const hooks = build.hooks[event] ?? {};
      if (JSON.stringify(hooks) === shown) {
        return;
      }
      shown = JSON.stringify(hooks);
      lanes.clear();
      for (const [host, hook] of Object.entries(hooks)) {
        lanes.set(host, laneOf(event, host, hook));
      }
      const elements = [...lanes.values()].map(({ element }) => element);
      fill(holder, lanes.size > 0 ? elements : empty('No target has this event', 'The Hosts tab says why.'));
    },
    dispose() {
      for (const { answer } of lanes.values()) {
        answer.cancel();
      }
    },
  };
}

function laneOf(event: string, host: string, { native, sample }: Build['hooks'][string][string]): Lane {
  const payload = h('textarea.json', { value: JSON.stringify(sample, null, 2), spellcheck: false });
  payload.ariaLabel = `The payload of ${host}`;
  const answer = outcome(title(`Answer to ${host}`), 'Send the event to see the answer here.');
  const send = () => answer.start((running) => simulate({ event, host }, payload, running));
  payload.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) {
      send();
    }
  };
  const heading = [
    title(host),
    h('code', null, native),
    h('div.status', null, button(`Send to ${host}`, send)),
  ];
  return {
    element: h('div.split', null, card(heading, h('div.form.payload', null, payload)), answer.element),
    answer,
    send,
  };
}

async function simulate(to: JsonObject, payload: HTMLTextAreaElement, running: Running): Promise<Result> {
  const output: string[] = [];
  const log: string[] = [];
  let code = 0;
  await run('event', { ...to, payload: JSON.parse(payload.value) }, running.signal, (event) => {
    if (event.type === 'output' || event.type === 'log') {
      (event.type === 'output' ? output : log).push(event.text);
    } else if (event.type === 'exit') {
      code = event.code;
    } else {
      running.hear(event);
    }
  });
  const answer = () =>
    h(
      'div.stack',
      null,
      answerOf(output.join('\n')),
      log.length > 0 && callout('warn', 'On stderr', log.join('\n')),
      code !== 0 && callout('bad', 'Exit code', String(code)),
    );
  return { failed: code !== 0, views: { Answer: answer } };
}

function answerOf(text: string): HTMLElement {
  if (text === '' || text === '{}') {
    return callout('muted', 'No decision and no context', 'The host goes on as it would without the hook.');
  }
  try {
    return jsonBlock(JSON.parse(text));
  } catch {
    return textBlock(text);
  }
}
