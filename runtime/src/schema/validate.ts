// Validates a value against literal JSON Schema (2020-12, and draft 7's forms of the same keywords).
// It interprets the schema and imports nothing from Node, so it serves hooks and Apps under a strict CSP,
// and costs no start-up. `format` is an annotation, as the specification has it.

import { canonicalJson } from './canonical.ts';
import { type Issue, patience } from './issues.ts';
import type { Keywords, Subschema } from './keywords.ts';
import { regExpOf } from './pattern.ts';
import { followReference } from './reference.ts';
import { scalarProblems } from './scalars.ts';

/** One call of `validate`. */
interface Run {
  readonly root: Keywords;
  /** Some keyword is an `unevaluated…`, so visits have to record what they have seen. */
  readonly tracks: boolean;
  readonly targets: Map<string, Target>;
  visits: number;
  patience: number;
}

/** The schema that a `$ref` leads to, with a cache of the results that were costly to compute. */
interface Target {
  readonly schema: Subschema;
  readonly outcomes: Map<unknown, Visit>;
}

/** One schema applied to one value. */
interface Visit {
  readonly run: Run;
  /** Their paths start at the value. */
  readonly issues: Issue[];
  /** The properties or items that some keyword has looked at, for `unevaluated…`. */
  readonly seen: Set<PropertyKey> | undefined;
}

/** A result is cached if it took more visits than this. Caching all would take more memory than the value. */
const costly = 32;

const tracking = new WeakMap<object, boolean>();

/** What is wrong with a value; nothing when it is valid. Of very many problems it gives the first. */
export function validate(schema: object, value: unknown): Issue[] {
  const tracks = tracking.get(schema) ?? JSON.stringify(schema).includes('"unevaluated');
  tracking.set(schema, tracks);
  return apply(schema, value, { root: schema, tracks, targets: new Map(), visits: 0, patience }).issues;
}

function apply(schema: Subschema, value: unknown, run: Run): Visit {
  run.visits++;
  const visit: Visit = { run, issues: [], seen: run.tracks ? new Set() : undefined };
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
    checkRest(schema.unevaluatedItems, value, visit);
  } else if (typeof value === 'object' && value !== null) {
    checkProperties(schema, value, visit);
    checkObject(schema, value, visit);
    checkRest(schema.unevaluatedProperties, value, visit);
  }
  return visit;
}

/** Each branch of a recursive union asks about the same members, which would double the work at each level. */
function applyReference(reference: string, value: unknown, run: Run): Visit {
  let target = run.targets.get(reference);
  if (!target) {
    const schema = followReference(run.root, reference) as Subschema | undefined;
    if (schema === undefined) {
      throw new Error(`the schema refers to ${reference}, which is not part of it`);
    }
    target = { schema, outcomes: new Map() };
    run.targets.set(reference, target);
  }
  const before = run.visits;
  const outcome = target.outcomes.get(value) ?? apply(target.schema, value, run);
  if (run.visits - before > costly) {
    target.outcomes.set(value, outcome);
  }
  return outcome;
}

function fail(visit: Visit, message: string, ...path: PropertyKey[]): void {
  visit.issues.push({ path, message });
}

function passed(visit: Visit): boolean {
  return visit.issues.length === 0;
}

/** Whether to skip the remaining members of a value that has failed already. */
function givesUp(visit: Visit): boolean {
  return !passed(visit) && visit.run.patience-- <= 0;
}

/** Takes on the outcome of another schema for the same value. */
function absorb(visit: Visit, other: Visit): void {
  for (const issue of other.issues) {
    if (visit.issues.length < patience) {
      visit.issues.push(issue);
    }
  }
  for (const key of other.seen ?? []) {
    visit.seen?.add(key);
  }
}

function descend(schema: Subschema, key: PropertyKey, member: unknown, visit: Visit): void {
  visit.seen?.add(key);
  for (const issue of apply(schema, member, visit.run).issues) {
    visit.issues.push({ ...issue, path: [key, ...(issue.path ?? [])] });
  }
}

function checkRest(schema: Subschema | undefined, value: object, visit: Visit): void {
  if (schema === undefined) {
    return;
  }
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (!visit.seen?.has(key) && !givesUp(visit)) {
      descend(schema, key, Reflect.get(value, key), visit);
    }
  }
}

function checkCombinations(schema: Keywords, value: unknown, visit: Visit): void {
  const reference = schema.$ref ?? schema.$dynamicRef;
  if (reference !== undefined) {
    absorb(visit, applyReference(reference, value, visit.run));
  }
  for (const part of schema.allOf ?? []) {
    absorb(visit, apply(part, value, visit.run));
  }
  if (schema.anyOf) {
    checkChoice(schema.anyOf, value, visit);
  }
  if (schema.oneOf && checkChoice(schema.oneOf, value, visit) > 1) {
    fail(visit, 'matches more than one of the allowed forms');
  }
  if (schema.not !== undefined && passed(apply(schema.not, value, visit.run))) {
    fail(visit, 'matches a form that is not allowed');
  }
  if (schema.if !== undefined) {
    const condition = apply(schema.if, value, visit.run);
    if (passed(condition)) {
      absorb(visit, condition);
    }
    absorb(visit, apply((passed(condition) ? schema.then : schema.else) ?? true, value, visit.run));
  }
}

/** Requires one of the choices to match, and says how many did. */
function checkChoice(choices: readonly Subschema[], value: unknown, visit: Visit): number {
  const outcomes = choices.map((choice) => apply(choice, value, visit.run));
  const matches = outcomes.filter(passed);
  for (const match of matches) {
    absorb(visit, match);
  }
  if (matches.length === 0) {
    const errors = outcomes.map((outcome) => outcome.issues.slice(0, 1));
    visit.issues.push({ path: [], message: 'matches none of the allowed forms', errors });
  }
  return matches.length;
}

function checkItems(schema: Keywords, items: unknown[], visit: Visit): void {
  const [leading, rest] = Array.isArray(schema.items)
    ? [schema.items, schema.additionalItems]
    : [schema.prefixItems, schema.items];
  for (let index = 0; index < items.length && !givesUp(visit); index++) {
    const itemSchema = leading?.[index] ?? rest;
    if (itemSchema !== undefined) {
      descend(itemSchema, index, items[index], visit);
    }
  }
}

function checkArray(schema: Keywords, items: unknown[], visit: Visit): void {
  checkCount(items.length, schema.minItems, schema.maxItems, 'items', visit);
  if (schema.uniqueItems && passed(visit) && new Set(items.map(canonicalJson)).size < items.length) {
    fail(visit, 'must not repeat an item');
  }
  const { contains } = schema;
  if (contains !== undefined) {
    const matching = [...items.keys()].filter((index) => passed(apply(contains, items[index], visit.run)));
    for (const index of matching) {
      visit.seen?.add(index);
    }
    checkCount(matching.length, schema.minContains ?? 1, schema.maxContains, 'matching items', visit);
  }
}

function checkProperties(schema: Keywords, value: object, visit: Visit): void {
  const { properties = {}, additionalProperties } = schema;
  const patterns = schema.patternProperties ? Object.entries(schema.patternProperties) : [];
  for (const key of Object.keys(value)) {
    if (givesUp(visit)) {
      return;
    }
    const schemas = patterns.filter(([pattern]) => regExpOf(pattern).test(key)).map(([, one]) => one);
    if (Object.hasOwn(properties, key)) {
      schemas.push(properties[key] as Subschema);
    }
    if (schemas.length === 0 && additionalProperties === false) {
      fail(visit, `unknown key (known: ${Object.keys(properties).join(', ') || 'none'})`, key);
    } else if (schemas.length === 0 && additionalProperties !== undefined) {
      schemas.push(additionalProperties);
    }
    for (const one of schemas) {
      descend(one, key, Reflect.get(value, key), visit);
    }
    if (schema.propertyNames !== undefined && !passed(apply(schema.propertyNames, key, visit.run))) {
      fail(visit, 'not an allowed key', key);
    }
  }
}

function checkObject(schema: Keywords, value: object, visit: Visit): void {
  checkCount(Object.keys(value).length, schema.minProperties, schema.maxProperties, 'keys', visit);
  checkRequired(schema.required ?? [], value, visit);
  for (const dependents of [schema.dependencies, schema.dependentRequired, schema.dependentSchemas]) {
    if (dependents) {
      checkDependents(dependents, value, visit);
    }
  }
}

function checkDependents(
  dependents: Record<string, string[] | Subschema>,
  value: object,
  visit: Visit,
): void {
  for (const [key, dependent] of Object.entries(dependents)) {
    if (!Object.hasOwn(value, key)) {
      continue;
    }
    if (Array.isArray(dependent)) {
      checkRequired(dependent, value, visit);
    } else {
      absorb(visit, apply(dependent, value, visit.run));
    }
  }
}

function checkRequired(required: readonly string[], value: object, visit: Visit): void {
  for (const key of required) {
    if (!Object.hasOwn(value, key) && !givesUp(visit)) {
      fail(visit, 'required', key);
    }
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
