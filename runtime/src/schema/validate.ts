// Validates a value against literal JSON Schema (2020-12, and draft 7's forms of the same keywords).
// It interprets the schema and imports nothing from Node, so it serves hooks and Apps under a strict CSP,
// and costs no start-up. `format` is an annotation, as the specification has it.

import { canonicalJson } from './canonical.ts';
import type { Issue } from './issues.ts';
import { type Keywords, resolveReference, type Subschema } from './keywords.ts';
import { scalarProblems } from './scalars.ts';

/** One schema applied to one value. */
interface Visit {
  readonly root: Keywords;
  readonly path: readonly PropertyKey[];
  readonly issues: Issue[];
  /** The properties or items that some keyword has looked at, for `unevaluated…`. */
  readonly seen: Set<PropertyKey>;
}

/** What is wrong with a value; nothing when it is valid. */
export function validate(schema: object, value: unknown): Issue[] {
  return apply(schema, value, { root: schema, path: [] }).issues;
}

function apply(schema: Subschema, value: unknown, { root, path }: Pick<Visit, 'root' | 'path'>): Visit {
  const visit: Visit = { root, path, issues: [], seen: new Set() };
  if (typeof schema === 'boolean') {
    if (!schema) {
      fail(visit, 'not allowed');
    }
    return visit;
  }
  for (const problem of scalarProblems(schema, value)) {
    fail(visit, problem);
  }
  checkCombinations(schema, value, visit);
  if (Array.isArray(value)) {
    checkItems(schema, value, visit);
    checkArray(schema, value, visit);
    checkRest(schema.unevaluatedItems, [...value.entries()], visit);
  } else if (typeof value === 'object' && value !== null) {
    checkProperties(schema, value, visit);
    checkObject(schema, value, visit);
    checkRest(schema.unevaluatedProperties, Object.entries(value), visit);
  }
  return visit;
}

function fail(visit: Visit, message: string, ...steps: PropertyKey[]): void {
  visit.issues.push({ path: [...visit.path, ...steps], message });
}

function passed(visit: Visit): boolean {
  return visit.issues.length === 0;
}

/** Takes on the outcome of another schema for the same value. */
function absorb(visit: Visit, other: Visit): void {
  for (const issue of other.issues) {
    visit.issues.push(issue);
  }
  for (const key of other.seen) {
    visit.seen.add(key);
  }
}

function descend(schema: Subschema, key: PropertyKey, member: unknown, visit: Visit): void {
  visit.seen.add(key);
  for (const issue of apply(schema, member, { root: visit.root, path: [...visit.path, key] }).issues) {
    visit.issues.push(issue);
  }
}

function checkRest(schema: Subschema | undefined, members: [PropertyKey, unknown][], visit: Visit): void {
  if (schema === undefined) {
    return;
  }
  for (const [key, member] of members.filter(([key]) => !visit.seen.has(key))) {
    descend(schema, key, member, visit);
  }
}

function checkCombinations(schema: Keywords, value: unknown, visit: Visit): void {
  const reference = schema.$ref ?? schema.$dynamicRef;
  if (reference !== undefined) {
    absorb(visit, apply(resolveReference(visit.root, reference), value, visit));
  }
  for (const part of schema.allOf ?? []) {
    absorb(visit, apply(part, value, visit));
  }
  if (schema.anyOf) {
    checkChoice(schema.anyOf, value, visit);
  }
  if (schema.oneOf && checkChoice(schema.oneOf, value, visit) > 1) {
    fail(visit, 'matches more than one of the allowed forms');
  }
  if (schema.not !== undefined && passed(apply(schema.not, value, visit))) {
    fail(visit, 'matches a form that is not allowed');
  }
  if (schema.if !== undefined) {
    const condition = apply(schema.if, value, visit);
    if (passed(condition)) {
      absorb(visit, condition);
    }
    absorb(visit, apply((passed(condition) ? schema.then : schema.else) ?? true, value, visit));
  }
}

/** Requires one of the choices to match, and says how many did. */
function checkChoice(choices: readonly Subschema[], value: unknown, visit: Visit): number {
  const outcomes = choices.map((choice) => apply(choice, value, { root: visit.root, path: [] }));
  const matches = outcomes.filter(passed);
  for (const match of matches) {
    absorb(visit, match);
  }
  if (matches.length === 0) {
    const errors = outcomes.map((outcome) => outcome.issues);
    visit.issues.push({ path: visit.path, message: 'matches none of the allowed forms', errors });
  }
  return matches.length;
}

function checkItems(schema: Keywords, items: unknown[], visit: Visit): void {
  const [leading, rest] = Array.isArray(schema.items)
    ? [schema.items, schema.additionalItems]
    : [schema.prefixItems, schema.items];
  for (const [index, item] of items.entries()) {
    const itemSchema = leading?.[index] ?? rest;
    if (itemSchema !== undefined) {
      descend(itemSchema, index, item, visit);
    }
  }
}

function checkArray(schema: Keywords, items: unknown[], visit: Visit): void {
  checkCount(items.length, schema.minItems, schema.maxItems, 'items', visit);
  if (schema.uniqueItems && new Set(items.map(canonicalJson)).size < items.length) {
    fail(visit, 'must not repeat an item');
  }
  const { contains } = schema;
  if (contains !== undefined) {
    const matching = [...items.keys()].filter((index) => passed(apply(contains, items[index], visit)));
    for (const index of matching) {
      visit.seen.add(index);
    }
    checkCount(matching.length, schema.minContains ?? 1, schema.maxContains, 'matching items', visit);
  }
}

function checkProperties(schema: Keywords, value: object, visit: Visit): void {
  const { properties = {}, additionalProperties } = schema;
  const patterns = Object.entries(schema.patternProperties ?? {});
  for (const [key, member] of Object.entries(value)) {
    const schemas = patterns.filter(([pattern]) => new RegExp(pattern, 'u').test(key)).map(([, one]) => one);
    if (Object.hasOwn(properties, key)) {
      schemas.push(properties[key] as Subschema);
    }
    if (schemas.length === 0 && additionalProperties === false) {
      fail(visit, `unknown key (known: ${Object.keys(properties).join(', ') || 'none'})`, key);
    } else if (schemas.length === 0 && additionalProperties !== undefined) {
      schemas.push(additionalProperties);
    }
    for (const one of schemas) {
      descend(one, key, member, visit);
    }
    if (schema.propertyNames !== undefined && !passed(apply(schema.propertyNames, key, visit))) {
      fail(visit, 'not an allowed key', key);
    }
  }
}

function checkObject(schema: Keywords, value: object, visit: Visit): void {
  checkCount(Object.keys(value).length, schema.minProperties, schema.maxProperties, 'keys', visit);
  const required = [...(schema.required ?? [])];
  const dependents = [schema.dependencies, schema.dependentRequired, schema.dependentSchemas];
  for (const [key, dependent] of dependents.flatMap((group) => Object.entries(group ?? {}))) {
    if (!Object.hasOwn(value, key)) {
      continue;
    }
    if (Array.isArray(dependent)) {
      required.push(...dependent);
    } else {
      absorb(visit, apply(dependent, value, visit));
    }
  }
  for (const key of required.filter((name) => !Object.hasOwn(value, name))) {
    fail(visit, 'required', key);
  }
}

function checkCount(
  count: number,
  least: number | undefined,
  most: number | undefined,
  what: string,
  visit: Visit,
): void {
  if (least !== undefined && count < least) {
    fail(visit, `expected at least ${least} ${what}`);
  }
  if (most !== undefined && count > most) {
    fail(visit, `expected at most ${most} ${what}`);
  }
}
