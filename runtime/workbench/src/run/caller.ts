// Who the Workbench's MCP requests come from. There is one caller for all routes, and each form shows it.

import type { JsonObject } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { Stopped } from './feed.ts';

const caller = { isOn: false, id: 'someone', scopes: '', others: '' };

/** The actor to act as, or nothing for the machine's own user. */
export function actor(): JsonObject | undefined {
  const { isOn, id, scopes, others } = caller;
  return isOn ? { ...membersOf(others), id, scopes: scopes.match(/\S+/g) ?? [] } : undefined;
}

function membersOf(text: string): JsonObject {
  try {
    const members = JSON.parse(text.trim() || '{}');
    if (members?.constructor === Object) {
      return members;
    }
  } catch {
    // It gets the same message as JSON that is not an object.
  }
  throw new Stopped('not-run', "The caller's other members must be one JSON object.");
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
