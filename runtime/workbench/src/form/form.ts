// The input of one run: fields made from a schema, or the same value as JSON.

import type { JsonObject } from '../catalog.ts';
import { type Child, fill, h, messageOf } from '../dom.ts';
import { callout } from '../show/parts.ts';
import { type Field, fieldOf, jsonField } from './fields.ts';
import { hasFields, isObject, type Schema, takesOthers } from './schema.ts';

export interface FormOptions {
  schema: Schema;
  /** Under this key what was typed outlasts the form, as across a rebuild. */
  draft?: string;
  initial?: JsonObject;
  label: string;
  /** Shown beside the button. */
  extras?: Child;
  submit(value: JsonObject): void;
}

const drafts = new Map<string | undefined, JsonObject>();

export function inputForm({ schema, draft, initial, label, extras, submit }: FormOptions): HTMLFormElement {
  const holder = h('div');
  const problem = h('div', { role: 'alert' });
  const withFields = hasFields(schema);
  const onlyJson = !withFields && takesOthers(schema);
  const asJson = h('input', { type: 'checkbox', checked: onlyJson });
  let field: Field;

  const show = (value: JsonObject) => {
    const place = { root: schema, name: 'The input', required: true, depth: 0 };
    field = asJson.checked
      ? jsonField(value, place.name)
      : fieldOf(withFields ? place.root : { properties: {} }, value, place);
    fill(holder, withFields || asJson.checked ? field.element : h('p.quiet', null, 'It takes no input.'));
  };
  const read = () => {
    const value = field.read() ?? {};
    if (!isObject(value)) {
      throw new Error('The input must be one JSON object.');
    }
    if (draft) {
      drafts.set(draft, value);
    }
    return value;
  };
  /** Uses the value, or says why there is none. */
  const withValue = (use: (value: JsonObject) => void) => {
    try {
      fill(problem);
      use(read());
      return true;
    } catch (error) {
      fill(problem, callout('bad', 'Check the input', messageOf(error)));
      return false;
    }
  };

  show(drafts.get(draft) ?? initial ?? {});
  asJson.onchange = () => {
    if (!withValue(show)) {
      asJson.checked = !asJson.checked;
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
    withValue(submit);
  };
  form.onkeydown = (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    }
  };
  form.oninput = () => {
    try {
      read();
    } catch {
      // JSON that is half typed leaves the draft as it was.
    }
  };
  return form;
}
