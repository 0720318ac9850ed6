// A control for each kind of schema. One that is left empty gives undefined, so the route's default applies.

import { asText, fill, h, messageOf, newId } from '../dom.ts';
import { icon } from '../show/icons.ts';
import { button } from '../show/parts.ts';
import { branchesOf, choicesOf, describe, isObject, resolve, type Schema } from './schema.ts';

export interface Field {
  element: HTMLElement;
  /** It throws when what was typed is not JSON. */
  read(): unknown;
}

interface Place {
  root: Schema;
  name: string;
  required: boolean;
  depth: number;
}

/** Ends a recursive schema. A value that deep is given as JSON. */
const deepestField = 6;

export function fieldOf(given: Schema, value: unknown, place: Place): Field {
  const schema = resolve(given, place.root);
  const choices = choicesOf(schema);
  const branches = branchesOf(schema);
  if (choices) {
    return choiceField(schema, choices, value, place);
  }
  if (place.depth > deepestField) {
    return jsonField(value, place.name);
  }
  if (branches) {
    return unionField(branches, value, place);
  }
  if (schema.type === 'string' || schema.type === 'number' || schema.type === 'integer') {
    return textField(schema, value, place);
  }
  if (schema.type === 'array' && schema.items && !schema.prefixItems) {
    return listField(schema.items, value, place);
  }
  if (schema.properties) {
    return place.required ? objectField(schema, value, place) : optionalField(schema, value, place);
  }
  return jsonField(value, place.name);
}

function textField(schema: Schema, value: unknown, { name, required }: Place): Field {
  const properties = {
    value: asText(value),
    placeholder: asText(schema.default),
    ariaLabel: name,
    spellcheck: false,
  };
  if (schema.type !== 'string') {
    const input = h('input', { ...properties, inputMode: 'decimal', autocomplete: 'off' });
    // What is no number goes as text, for the route to refuse in its own words.
    const parse = (text: string) => (Number.isFinite(Number(text)) ? Number(text) : text);
    return { element: input, read: () => (input.value.trim() === '' ? undefined : parse(input.value)) };
  }
  const area = h('textarea', { ...properties, rows: 1 });
  area.onkeydown = (event) => {
    if (event.key === 'Enter' && !event.shiftKey && !event.ctrlKey && !event.metaKey && !event.isComposing) {
      event.preventDefault();
      area.form?.requestSubmit();
    }
  };
  return { element: area, read: () => (area.value === '' && !required ? undefined : area.value) };
}

function choiceField(schema: Schema, listed: unknown[], value: unknown, { name, required }: Place): Field {
  const choices = required ? listed : [undefined, ...listed];
  const unset = schema.default === undefined ? 'not set' : `default (${asText(schema.default)})`;
  const options = choices.map((choice) =>
    h('option', { selected: choice === value }, choice === undefined ? unset : asText(choice)),
  );
  const element = h('select', { ariaLabel: name }, options);
  return { element, read: () => choices[element.selectedIndex] };
}

export function jsonField(value: unknown, name: string): Field {
  const text = JSON.stringify(value, null, 2) ?? '';
  const area = h('textarea.json', { value: text, placeholder: 'JSON', ariaLabel: name, spellcheck: false });
  return {
    element: area,
    read() {
      try {
        return area.value.trim() === '' ? undefined : JSON.parse(area.value);
      } catch (error) {
        throw new Error(`${name} is not JSON: ${messageOf(error)}`);
      }
    },
  };
}

function objectField(schema: Schema, value: unknown, { root, depth }: Place): Field {
  const given = new Map(Object.entries(isObject(value) ? value : {}));
  const members = Object.entries(schema.properties ?? {}).map(([name, member]) => {
    const required = schema.required?.includes(name) ?? false;
    const field = fieldOf(member, given.get(name), { root, name, required, depth: depth + 1 });
    const { description, const: fixed } = resolve(member, root);
    // The chooser of a union has already set it.
    const isTag = depth > 0 && required && fixed !== undefined;
    const hint = description ? h('p.hint', { id: newId() }, description) : undefined;
    field.element.id = newId();
    field.element.ariaDescribedByElements = hint ? [hint] : null;
    const label = h(
      'label',
      { htmlFor: field.element.id },
      h('span.name', null, name),
      h('span.type', null, describe(member, root)),
      required && h('span.required', null, 'required'),
    );
    return { name, field, row: h('div.field', { hidden: isTag }, label, field.element, hint) };
  });
  const rows = members.map(({ row }) => row);
  return {
    element: h(depth === 0 ? 'div.fields' : 'div.fields.nested', null, rows),
    read() {
      const entries = members.map(({ name, field }) => [name, field.read()]);
      return Object.fromEntries(entries.filter(([, member]) => member !== undefined));
    },
  };
}

/** An object that may be left out has no controls until it is added. */
function optionalField(schema: Schema, value: unknown, place: Place): Field {
  const list = listField(schema, value === undefined ? [] : [value], place, 1);
  return { element: list.element, read: () => (list.read() as unknown[] | undefined)?.[0] };
}

function listField(item: Schema, value: unknown, place: Place, most = Number.POSITIVE_INFINITY): Field {
  const fields = new Set<Field>();
  const add = button(`Add to ${place.name}`, () => {
    addItem(undefined).querySelector<HTMLElement>('input, textarea, select, button')?.focus();
  });
  const element = h('div.items', null, add);
  const addItem = (initial: unknown) => {
    const name = `${place.name} ${fields.size + 1}`;
    const field = fieldOf(item, initial, { ...place, name, required: true, depth: place.depth + 1 });
    const remove = button(icon('remove'), () => {
      fields.delete(field);
      row.remove();
      add.hidden = false;
      add.focus();
    });
    remove.ariaLabel = `Remove ${name}`;
    const row = h('div.item', null, field.element, remove);
    add.before(row);
    add.hidden = fields.add(field).size >= most;
    return row;
  };
  for (const initial of Array.isArray(value) ? value : []) {
    addItem(initial);
  }
  const read = () =>
    fields.size === 0 && !place.required ? undefined : [...fields].map((field) => field.read());
  return { element, read };
}

function unionField(given: Schema[], value: unknown, place: Place): Field {
  const branches = given.map((branch) => resolve(branch, place.root));
  const start = branches.findIndex((branch) => fits(branch, value));
  const options = branches.map((branch, index) =>
    h(
      'option',
      { selected: index === start },
      branch.title ?? asText(tagOf(branch)?.[1].const ?? describe(branch, place.root)),
    ),
  );
  const chooser = h('select', { ariaLabel: `Kind of ${place.name}` }, options);
  const holder = h('div');
  const show = (initial?: unknown) => {
    const branch = branches[chooser.selectedIndex] ?? {};
    const made = fieldOf(branch, initial, { ...place, depth: place.depth + 1 });
    fill(holder, made.element);
    return made;
  };
  let field = show(value);
  chooser.onchange = () => {
    field = show();
  };
  return { element: h('div.union', null, chooser, holder), read: () => field.read() };
}

/** The property that tells an object of a discriminated union from the others. */
function tagOf(branch: Schema): [string, Schema] | undefined {
  return Object.entries(branch.properties ?? {}).find(([, member]) => member.const !== undefined);
}

function fits(branch: Schema, value: unknown): boolean {
  const tag = tagOf(branch);
  if (tag) {
    return isObject(value) && value[tag[0]] === tag[1].const;
  }
  const type = Array.isArray(value) ? 'array' : typeof value;
  return choicesOf(branch)?.includes(value) ?? (branch.type === 'integer' ? 'number' : branch.type) === type;
}
