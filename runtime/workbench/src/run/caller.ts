// Who the Workbench's MCP requests come from. There is one caller for all routes, and each form shows it.

import type { JsonObject } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { isObject } from '../form/schema.ts';
import { readJson, unfinishedIn } from '../form/value.ts';
import { Stopped } from './feed.ts';

const caller = { isOn: false, id: 'someone', scopes: '', others: '' };

/** The actor to act as, or nothing for the machine's own user. */
export function actor(): JsonObject | undefined {
  const { isOn, id, scopes, others } = caller;
  if (!isOn) {
    return undefined;
  }
  if (id === '') {
    throw new Stopped('not-run', 'The caller needs an id.');
  }
  return { ...membersOf(others), id, scopes: scopes.match(/\S+/g) ?? [] };
}

function membersOf(text: string): JsonObject {
  const name = "The box of the caller's other members";
  const members = readJson(text.trim() || '{}');
  const unfinished = unfinishedIn(members, name);
  if (unfinished || !isObject(members)) {
    throw new Stopped('not-run', unfinished ?? `${name} must hold one JSON object.`);
  }
  const taken = ['id', 'scopes'].find((key) => key in members);
  if (taken) {
    throw new Stopped('not-run', `${name} has "${taken}", which has a field of its own.`);
  }
  return members;
}

export function callerControl(): HTMLElement {
  const field = (key: 'id' | 'scopes' | 'others', name: string, placeholder = '') => {
    const input = h('input', { value: caller[key], ariaLabel: `The caller's ${name}`, placeholder });
    input.spellcheck = false;
    input.oninput = () => {
      caller[key] = input.value;
    };
    return h('label', null, h('span.quiet', null, name), input);
  };
  const fields = h('div.stack');
  const toggle = h('input', { type: 'checkbox', checked: caller.isOn });
  const draw = () => {
    caller.isOn = toggle.checked;
    fill(
      fields,
      caller.isOn && [
        field('id', 'id'),
        field('scopes', 'scopes', 'Separated by spaces'),
        field('others', 'other members', '{"claims": {"team": "blue"}}'),
      ],
    );
  };
  toggle.onchange = draw;
  draw();
  return h('div.panel.stack.caller', null, h('label.toggle', null, toggle, 'Act as a caller'), fields);
}
