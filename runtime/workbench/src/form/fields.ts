// Draws a value by its schema. A part that the schema's control cannot show exactly is drawn as JSON.

import type { JsonObject } from '../catalog.ts';
import { asText, fill, h, newId } from '../dom.ts';
import { icon } from '../show/icons.ts';
import { button } from '../show/parts.ts';
import {
  alternativesOf,
  branchFor,
  canShow,
  controlOf,
  deepestField,
  indexOfChoice,
  memberOf,
  namesOf,
  startOf,
} from './control.ts';
import { choiceInput, jsonInput, numberInput, type Slot, textInput } from './inputs.ts';
import { choicesOf, describe, resolve, type Schema } from './schema.ts';

export interface Place extends Slot {
  root: Schema;
  depth: number;
  /** For a branch of a union, its name in the chooser. A tag that says the same is not shown again. */
  chosen?: string;
}

export function fieldOf(given: Schema, place: Place): HTMLElement {
  const schema = resolve(given, place.root);
  if (!canShow(schema, place.value)) {
    return h(
      'div.items',
      null,
      jsonInput(place),
      h('p.hint', null, 'This is JSON: the usual field cannot show it.'),
    );
  }
  switch (place.depth > deepestField ? 'json' : controlOf(schema)) {
    case 'choice':
      return choiceInput(schema, place);
    case 'text':
      return textInput(place);
    case 'number':
      return numberInput(place);
    case 'json':
      return jsonInput(place);
    case 'union':
      return unionField(alternativesOf(schema, place.root), place);
    case 'list':
      return listField(schema.items ?? {}, place);
    case 'object':
      return place.value === undefined ? absentObject(schema, place) : objectField(schema, place);
  }
}

function unsetOf(schema: Schema): string {
  return schema.default === undefined ? 'not set' : `not set (default: ${JSON.stringify(schema.default)})`;
}

function focusIn(element: Element | null | undefined): void {
  element?.querySelector<HTMLElement>(':is(input, textarea, select, button):not([hidden] *)')?.focus();
}

function iconButton(label: string, onclick: () => void): HTMLElement {
  return Object.assign(button(icon('remove'), onclick), { ariaLabel: label, title: label });
}

function absentObject(schema: Schema, place: Place): HTMLElement {
  const add = button(`Add ${place.name}`, () => {
    const value = startOf(schema, place.root);
    place.change(value);
    focusIn(fill(element, fieldOf(schema, { ...place, value })));
  });
  const element: HTMLElement = h(
    'div',
    null,
    h('div.actions', null, add, h('span.unset', null, place.unset)),
  );
  return element;
}

function objectField(schema: Schema, place: Place): HTMLElement {
  let object = place.value as JsonObject;
  const names = new Set([...Object.keys(schema.properties ?? {}), ...Object.keys(object)]);
  const rows = [...names].map((name) =>
    memberRow(schema, {
      ...place,
      name,
      value: Object.hasOwn(object, name) ? object[name] : undefined,
      change(value) {
        const members = Object.entries({ ...object, [name]: value });
        object = Object.fromEntries(members.filter(([, member]) => member !== undefined));
        place.change(object);
      },
    }),
  );
  const none = h('p.quiet', null, place.depth === 0 ? 'It takes no input.' : 'empty object');
  return h(place.depth === 0 ? 'div.fields' : 'div.fields.nested', null, rows.length > 0 ? rows : none);
}

function memberRow(owner: Schema, { chosen, ...place }: Place): HTMLElement {
  const { name, root } = place;
  const declared = memberOf(owner, name);
  const schema = resolve(declared ?? {}, root);
  const required = owner.required?.includes(name) ?? false;
  const id = newId();
  const hint = schema.description ? h('p.hint', null, schema.description) : undefined;
  const holder = h('div');
  const change = (value: unknown) => {
    leaveOut.hidden = required || value === undefined;
    place.change(value);
  };
  const draw = (value: unknown) => {
    const field = fieldOf(schema, {
      ...place,
      value,
      change,
      unset: unsetOf(schema),
      depth: place.depth + 1,
    });
    Object.assign(field, { id, ariaDescribedByElements: hint ? [hint] : null });
    leaveOut.hidden = required || value === undefined;
    return fill(holder, field);
  };
  const leaveOut = iconButton(`Leave out ${name}`, () => {
    change(undefined);
    focusIn(draw(undefined));
  });
  const label = h(
    'label',
    { htmlFor: id },
    h('span.name', null, name),
    schema.title && h('span.title', null, schema.title),
    h('span.type', null, declared ? describe(declared, root) : 'not named by the schema'),
    required && h('span.required', null, 'required'),
  );
  const isTag = required && schema.const === place.value && asText(place.value) === chosen;
  return h('div.field', { hidden: isTag }, label, draw(place.value), leaveOut, hint);
}

function listField(item: Schema, place: Place): HTMLElement {
  const element = h('div.items');
  let items = place.value as unknown[] | undefined;
  const change = (changed: unknown[] | undefined) => {
    items = changed;
    place.change(items);
  };
  const rowOf = (value: unknown, index: number) => {
    const name = `${place.name} ${index + 1}`;
    const field = fieldOf(item, {
      root: place.root,
      depth: place.depth + 1,
      name,
      value,
      unset: 'not set',
      change: (changed) => change(items?.with(index, changed)),
    });
    const remove = iconButton(`Remove ${name}`, () => {
      change(items?.toSpliced(index, 1));
      draw();
      add.focus();
    });
    return h('div.item', null, field, remove);
  };
  const add = button(`Add to ${place.name}`, () => {
    change([...(items ?? []), startOf(item, place.root)]);
    focusIn(draw()?.at(-1));
  });
  const draw = () => {
    const rows = items?.map(rowOf);
    const state = !rows?.length && h('span.unset', null, rows ? 'empty list' : place.unset);
    fill(element, rows, h('div.actions', null, add, state));
    return rows;
  };
  draw();
  return element;
}

function unionField(branches: Schema[], place: Place): HTMLElement {
  const names = namesOf(branches, place.root);
  const chooser = h(
    'select',
    { ariaLabel: `Kind of ${place.name}` },
    names.map((name) => h('option', null, name)),
  );
  const holder = h('div');
  const draw = (branch: Schema, value: unknown) => {
    fill(
      holder,
      fieldOf(branch, { ...place, value, depth: place.depth + 1, chosen: names[branches.indexOf(branch)] }),
    );
    // The chooser already shows a branch that has one value, such as null.
    holder.hidden = choicesOf(branch)?.length === 1 && indexOfChoice(branch, value) === 0;
  };
  const first = branchFor(branches, place.value, place.root);
  chooser.selectedIndex = branches.indexOf(first);
  draw(first, place.value);
  chooser.onchange = () => {
    const branch = branches[chooser.selectedIndex] ?? {};
    // A branch that is made from a list of types has the whole union's default.
    const value = startOf({ ...branch, default: undefined }, place.root);
    place.change(value);
    draw(branch, value);
  };
  return h('div.union', null, chooser, holder);
}
