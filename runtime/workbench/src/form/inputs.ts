// The controls that hold one value and have no fields inside them.

import { h } from '../dom.ts';
import { indexOfChoice } from './control.ts';
import { choicesOf, type Schema } from './schema.ts';
import { readJson, readNumber, Unfinished } from './value.ts';

/** One part of a form's value. A control shows it, and changes it only when the user does. */
export interface Slot {
  name: string;
  /** Undefined while the part is not set. */
  value: unknown;
  /** What to show while it is not set. */
  unset: string;
  change(value: unknown): void;
}

export function textInput({ name, value, unset, change }: Slot): HTMLElement {
  const area = h('textarea', { value: String(value ?? ''), rows: 1, ariaLabel: name, spellcheck: false });
  area.placeholder = value === undefined ? unset : emptyText;
  area.oninput = () => {
    area.placeholder = emptyText;
    change(area.value);
  };
  area.onkeydown = (event) => {
    if (event.key === 'Enter' && !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.isComposing) {
      event.preventDefault();
      area.form?.requestSubmit();
    }
  };
  return area;
}

const emptyText = 'empty text';

export function numberInput({ name, value, unset, change }: Slot): HTMLElement {
  const input = h('input', { value: textOf(value), placeholder: unset, ariaLabel: name, spellcheck: false });
  Object.assign(input, { inputMode: 'decimal', autocomplete: 'off' });
  input.oninput = () => change(readNumber(input.value));
  return input;
}

export function jsonInput({ name, value, unset, change }: Slot): HTMLElement {
  const area = h('textarea.json', { value: textOf(value), ariaLabel: name, spellcheck: false });
  area.placeholder = `JSON, ${unset}`;
  area.oninput = () => change(readJson(area.value));
  return area;
}

function textOf(value: unknown): string {
  return value instanceof Unfinished ? value.text : (JSON.stringify(value, textOfUnfinished, 2) ?? '');
}

function textOfUnfinished(_key: string, part: unknown): unknown {
  return part instanceof Unfinished ? part.text : part;
}

export function choiceInput(schema: Schema, { name, value, unset, change }: Slot): HTMLElement {
  const choices = choicesOf(schema) ?? [];
  const options = choices.map((choice) => h('option', null, choice.title ?? labelOf(choice.value)));
  const select = h('select', { ariaLabel: name }, h('option', { value: '' }, unset), options);
  select.selectedIndex = 1 + indexOfChoice(schema, value);
  select.onchange = () => change(choices[select.selectedIndex - 1]?.value);
  return select;
}

/** A value as an option shows it. Text is quoted where it could be taken for something else. */
function labelOf(value: unknown): string {
  const isPlain =
    typeof value === 'string' && value === value.trim() && readJson(value) instanceof Unfinished;
  return isPlain ? value : JSON.stringify(value);
}
