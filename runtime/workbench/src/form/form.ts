// The input of one run. The form holds one value and sends it. The fields and the JSON box are views of it.

import type { JsonObject } from '../catalog.ts';
import { type Child, fill, h } from '../dom.ts';
import { callout } from '../show/parts.ts';
import { canShow, startOf } from './control.ts';
import { fieldOf } from './fields.ts';
import { jsonInput } from './inputs.ts';
import { hasFields, isObject, type Schema, takesOthers } from './schema.ts';
import { unfinishedIn } from './value.ts';

export interface FormOptions {
  schema: Schema;
  /** The key under which the value is saved, so that it survives a rebuild. */
  draft?: string;
  initial?: JsonObject;
  label: string;
  /** Shown beside the button. */
  extras?: Child;
  /** Says why a value must not be sent, if it must not. */
  check?(value: JsonObject): string | undefined;
  submit(value: JsonObject): void;
}

const name = 'The input';
const drafts = new Map<string | undefined, unknown>();

export function inputForm(options: FormOptions): HTMLFormElement {
  const { schema, draft, initial, label, extras, check, submit } = options;
  const withFields = hasFields(schema);
  const onlyJson = !withFields && takesOthers(schema);
  let value = drafts.has(draft) ? drafts.get(draft) : (initial ?? startOf(schema, schema) ?? {});
  const holder = h('div');
  const problem = h('div', { role: 'alert' });
  const asJson = h('input', { type: 'checkbox', checked: onlyJson || !canShow({ properties: {} }, value) });

  const change = (changed: unknown) => {
    value = changed === undefined ? {} : changed;
    fill(problem);
    if (draft) {
      drafts.set(draft, value);
    }
  };
  const draw = () => {
    const place = { name, value, change, unset: 'empty object', root: schema, depth: 0 };
    fill(
      holder,
      asJson.checked ? jsonInput(place) : fieldOf(withFields ? schema : { properties: {} }, place),
    );
  };
  const flaw = () =>
    unfinishedIn(value, name) ?? (isObject(value) ? undefined : `${name} must be one JSON object.`);
  const refuses = (reason: string | undefined) => {
    fill(problem, reason && callout('bad', 'Check the input', reason));
    return reason !== undefined;
  };

  draw();
  asJson.onchange = () => {
    if (refuses(flaw())) {
      asJson.checked = !asJson.checked;
    } else {
      draw();
    }
  };
  const toggle = !onlyJson && h('label.toggle', null, asJson, 'JSON');
  const actions = h(
    'div.actions',
    null,
    h('button.button.primary', { type: 'submit' }, label),
    extras,
    toggle,
  );
  const form = h('form.form', { noValidate: true }, holder, problem, actions);
  form.onsubmit = (event) => {
    event.preventDefault();
    if (!refuses(flaw() ?? check?.(value as JsonObject))) {
      submit(value as JsonObject);
    }
  };
  form.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  };
  return form;
}
