// Which control a schema gets, which values that control can show, and what it starts with.

import { canonicalJson } from '../../../src/schema/canonical.ts';
import { asText } from '../dom.ts';
import { branchesOf, choicesOf, describe, isObject, resolve, type Schema } from './schema.ts';
import { Unfinished } from './value.ts';

export type Control = 'choice' | 'union' | 'text' | 'number' | 'list' | 'object' | 'json';

/** Ends a recursive schema. A value that deep is given as JSON. */
export const deepestField = 8;

/** The schema has been through `resolve`, here and below. */
export function controlOf(schema: Schema): Control {
  const { type, items, prefixItems, properties } = schema;
  if (choicesOf(schema)) {
    return 'choice';
  }
  // Branches beside properties only constrain them.
  if (properties && (type ?? 'object') === 'object') {
    return 'object';
  }
  if (branchesOf(schema)) {
    return 'union';
  }
  if (type === 'array' && isObject(items) && !prefixItems) {
    return 'list';
  }
  if (type === 'number' || type === 'integer') {
    return 'number';
  }
  return type === 'string' ? 'text' : 'json';
}

/** Whether a schema's own control can show a value exactly. Every control can show an unset value. */
export function canShow(schema: Schema, value: unknown): boolean {
  const shows: Record<Control, () => boolean> = {
    choice: () => indexOfChoice(schema, value) >= 0,
    // A text box turns a carriage return into a line feed.
    text: () => typeof value === 'string' && !value.includes('\r'),
    number: () => typeof value === 'number' || value instanceof Unfinished,
    list: () => Array.isArray(value),
    object: () => isObject(value) && !(value instanceof Unfinished),
    union: () => true,
    json: () => true,
  };
  return value === undefined || shows[controlOf(schema)]();
}

export function indexOfChoice(schema: Schema, value: unknown): number {
  const wanted = canonicalJson(value);
  return choicesOf(schema)?.findIndex((choice) => canonicalJson(choice.value) === wanted) ?? -1;
}

/** A value's initial state: its default, or the only value that the schema allows. Anything else starts unset. */
export function startOf(given: Schema, root: Schema, depth = 0): unknown {
  const schema = resolve(given, root);
  if (schema.default !== undefined || depth > deepestField) {
    return schema.default;
  }
  switch (controlOf(schema)) {
    case 'choice': {
      const [only, second] = choicesOf(schema) ?? [];
      return second ? undefined : only?.value;
    }
    case 'union':
      return startOf(branchFor(alternativesOf(schema, root), undefined, root), root, depth + 1);
    case 'list':
      return [];
    case 'object': {
      const members = Object.entries(schema.properties ?? {})
        .filter(([name]) => schema.required?.includes(name))
        .map(([name, member]) => [name, startOf(member, root, depth + 1)]);
      return Object.fromEntries(members.filter(([, start]) => start !== undefined));
    }
    default:
      return undefined;
  }
}

/** A union's branches, with those of the unions among them. */
export function alternativesOf(union: Schema, root: Schema, depth = 0): Schema[] {
  return (branchesOf(union) ?? []).flatMap((given) => {
    const branch = resolve(given, root);
    const isUnion = controlOf(branch) === 'union';
    return isUnion && depth < 2 ? alternativesOf(branch, root, depth + 1) : branch;
  });
}

/** The branch whose controls show the most of a value. For no value, it is the first that can be filled in. */
export function branchFor(branches: Schema[], value: unknown, root: Schema): Schema {
  const scores = branches.map((branch) =>
    value === undefined ? Number(choicesOf(branch)?.length !== 1) : scoreOf(branch, value, root),
  );
  return branches[scores.indexOf(Math.max(...scores))] ?? {};
}

function scoreOf(branch: Schema, value: unknown, root: Schema): number {
  const control = controlOf(branch);
  const shown = (schema: Schema | undefined, part: unknown) => schema && canShow(resolve(schema, root), part);
  if (!canShow(branch, value)) {
    return -2;
  }
  if (control === 'list') {
    return 1 + (value as unknown[]).filter((item) => shown(branch.items, item)).length;
  }
  if (control !== 'object') {
    return control === 'json' ? 0 : 1;
  }
  const members = Object.entries(value as object);
  const fitting = members.filter(([name, member]) => shown(memberOf(branch, name), member));
  const isOther = members.some(([name, member]) => {
    const fixed = memberOf(branch, name)?.const;
    return fixed !== undefined && fixed !== member;
  });
  // A branch that has no control for any member is worse than one that takes any JSON.
  return isOther ? -1 : fitting.length - (members.length > 0 ? 0.5 : -1);
}

export function memberOf({ properties = {} }: Schema, name: string): Schema | undefined {
  return Object.hasOwn(properties, name) ? properties[name] : undefined;
}

/** Names each branch of a union by its title, tag, members or type, whichever is the first to be unique. */
export function namesOf(branches: Schema[], root: Schema): string[] {
  const candidates = branches.map((branch, index) => {
    const members = Object.entries(branch.properties ?? {});
    const tags = members.flatMap(([, member]) => (member.const === undefined ? [] : asText(member.const)));
    const type = describe(branch, root);
    const shapes = [
      members.map(([name]) => name),
      members.map(([name, member]) => `${name}: ${describe(member, root, 1)}`),
    ].flatMap((words) => (words.length > 0 ? `{ ${words.join(', ')} }` : []));
    return [branch.title ?? [], tags, shapes, type, `${type} (${index + 1})`].flat();
  });
  const isShared = (name: string) => candidates.filter((names) => names.includes(name)).length > 1;
  return candidates.map((names) => names.find((name) => !isShared(name)) ?? '');
}
