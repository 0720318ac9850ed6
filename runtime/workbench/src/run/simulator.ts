// Sends an event to the built hook of each host, in that host's own words, and shows each answer.

import type { Build, JsonObject, Route, View } from '../catalog.ts';
import { fill, h, messageOf } from '../dom.ts';
import { button, card, empty, title } from '../show/parts.ts';
import { resultOfHook } from './decision.ts';
import { run, Stopped } from './feed.ts';
import { kept } from './kept.ts';
import { outcome } from './outcome.ts';
import type { Result } from './report.ts';
import type { Running } from './running.ts';

type Hook = Build['hooks'][string][string];

interface Lane {
  element: HTMLElement;
  send(): void;
}

/** The payloads that the user has edited, and the answers. Both are by route and host. */
const edited = new Map<string, string>();
const answerTo = kept((_key, routeId: string, host: string) =>
  outcome(routeId, `Answer to ${host}`, 'Send the event to see the answer here.'),
);

export function simulator(route: Route): View {
  let lanes: Lane[] = [];
  const holder = h('div.stack');
  const sendAll = button('Send to every host', () => {
    for (const lane of lanes) {
      lane.send();
    }
  });
  sendAll.classList.add('primary');
  const lead = h('p.quiet', null, 'Each payload starts as a sample of what that host sends. Edit it freely.');
  let shown: string | undefined;
  return {
    element: h('div.stack', null, h('div.actions', null, sendAll, lead), holder),
    update({ build }) {
      const now = build.graph.routes.find(({ id }) => id === route.id) ?? route;
      const hooks = build.hooks[eventOf(route)] ?? {};
      if (now.contractHash + JSON.stringify(hooks) === shown) {
        return;
      }
      shown = now.contractHash + JSON.stringify(hooks);
      lanes = Object.entries(hooks).map(([host, hook]) => laneOf(now, host, hook));
      const elements = lanes.map(({ element }) => element);
      fill(
        holder,
        lanes.length > 0 ? elements : empty('No target has this event', 'The Hosts tab says why.'),
      );
    },
  };
}

function eventOf({ id }: Route): string {
  return id.slice('event:'.length);
}

function laneOf(route: Route, host: string, hook: Hook): Lane {
  const key = `${route.id} ${host}`;
  const sample = JSON.stringify(hook.sample, null, 2);
  const payload = h('textarea.json', {
    ariaLabel: `The payload of ${host}`,
    value: edited.get(key) ?? sample,
  });
  payload.spellcheck = false;
  const answer = answerTo(key, route.id, host);
  const send = () =>
    answer.start(route, (running) => simulate(eventOf(route), host, hook, payload.value, running));
  const reset = button('Reset to the sample', () => {
    edited.delete(key);
    payload.value = sample;
    reset.hidden = true;
  });
  reset.hidden = !edited.has(key);
  payload.oninput = () => {
    edited.set(key, payload.value);
    reset.hidden = false;
  };
  payload.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) {
      send();
    }
  };
  const buttons = h('div.status', null, button(`Send to ${host}`, send));
  const heading = [title(host), h('code', null, hook.native), buttons];
  return {
    element: h(
      'div.split',
      null,
      card(heading, h('div.panel.stack.payload', null, payload, reset)),
      answer.element,
    ),
    send,
  };
}

function parse(payload: string): JsonObject {
  try {
    return JSON.parse(payload);
  } catch (error) {
    throw new Stopped('not-run', `The payload is not JSON: ${messageOf(error)}`);
  }
}

async function simulate(
  event: string,
  host: string,
  hook: Hook,
  text: string,
  running: Running,
): Promise<Result> {
  const printed = { output: [] as string[], log: [] as string[], code: 0 };
  await run('event', { event, host, payload: parse(text) }, running.signal, (heard) => {
    if (heard.type === 'output' || heard.type === 'log') {
      printed[heard.type].push(heard.text);
    } else if (heard.type === 'exit') {
      printed.code = heard.code;
    }
    running.hear(heard);
  });
  return resultOfHook(event, hook.answers, printed);
}
