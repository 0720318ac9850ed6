// The steps of a zod 4 schema.

import { fileOf, unwrapped } from './identity.ts';
import type { Internal, Place } from './steps.ts';

/** The checks that JSON Schema states, by the type that they are on. */
const stated: Record<string, RegExp | undefined> = {
  string: /^(min_length|max_length|length_equals)$/,
  array: /^(min_length|max_length|length_equals)$/,
  number: /^(greater_than|less_than|number_format|multiple_of)$/,
};

const noOptions = new Set(
  'type check checks format error abort when path params pattern fn coerce normalize'.split(' '),
);

/** The options of a format that only ever restrict it. */
const restrictions = ['protocol', 'hostname', 'alg'];
const noFormatOptions = new Set([...noOptions, ...restrictions]);

/** zod's own overwrites have no names. */
const builtInOverwrite = /^\(input\) => (?:input|util)\.(trim|toLowerCase|toUpperCase|slugify)\(/;

/** The keywords by which `.meta()` can make JSON Schema claim what nothing checks. */
const claim =
  /^(type|enum|const|pattern.*|format|required|properties|propertyNames|.*[iI]tems|additionalProperties|m(in|ax).*|exclusive.*|multipleOf|(any|one|all)Of|not|if|contains|dependent.*|\$ref)$/;

const isZods = (value: unknown) => fileOf(value).startsWith('npm/zod@');

function format(def: Internal, place: Place, suffix: string): void {
  const { pattern } = def;
  // A pattern is in the JSON Schema, but its flags are not, nor whether a format of this name tests it.
  const shown = pattern && (place.hidden || def.format === 'regex' || pattern.flags) ? ` ${pattern}` : '';
  const test = def.fn && !(pattern && isZods(def.fn)) ? ` ${place.show(def.fn)}` : '';
  place.check(`${def.format}${shown}${test}${place.options(def, noFormatOptions)}${suffix}`);
  for (const name of restrictions.filter((one) => def[one])) {
    place.check(`${def.format} ${name} ${place.show(def[name])}${suffix}`);
  }
  if (def.normalize) place.step('normalize');
}

function check({ _zod: internals }: Internal, type: string, place: Place): void {
  const { def } = internals;
  const when = def.when && !isZods(def.when) ? ` when ${place.show(def.when)}` : '';
  // `.refine().optional()` lets undefined by, and `.optional().refine()` does not.
  const suffix = when + (/^(optional|nullable|default|prefault)$/.test(type) ? ` on ${type}` : '');
  switch (def.check) {
    case 'describe':
    case 'meta':
      break;
    case 'custom':
      place.check(`refine ${place.show(def.fn ?? unwrapped(internals.check, 'fn'))}${suffix}`);
      break;
    case 'overwrite':
      place.step(
        (isZods(def.tx) && builtInOverwrite.exec(String(def.tx))?.[1]) || `overwrite ${place.show(def.tx)}`,
      );
      break;
    case 'string_format':
      format(def, place, suffix);
      break;
    default:
      if (place.hidden || when || !stated[type]?.test(def.check)) {
        place.check(`${def.check}${place.options(def, noOptions)}${suffix}`);
      }
  }
}

function labelOf({ _zod: { def } }: Internal, discriminator?: string): string {
  const literal = (key: string) => def.shape[key]?._zod.def.values;
  const key = def.shape && (discriminator ?? Object.keys(def.shape).sort().find(literal));
  return key && literal(key) ? `${key}=${literal(key).join()}` : def.type;
}

function object(def: Internal, place: Place): void {
  place.properties(def.shape);
  if (def.catchall?._zod.def.type === 'never') {
    // An output's JSON Schema is the same whether it strips unknown keys or refuses them.
    if (place.hidden || place.steps.io === 'output') place.check('no unknown keys');
  } else if (def.catchall) {
    place.keepsUnknownKeys();
    if (def.catchall._zod.def.type !== 'unknown') place.visit(def.catchall, '.*');
  }
}

/** JSON Schema shows one side of a pipe. */
function pipe(def: Internal, place: Place): void {
  const showsIn = place.steps.io === 'input' && def.in._zod.def.type !== 'transform';
  place.hide(!showsIn).visit(def.in);
  place.step(def.transform ? `decode ${place.show(def.transform)}` : 'pipe');
  place.hide(showsIn).visit(def.out, def.out._zod.def.type === 'transform' ? '' : '|');
}

function parts(schema: Internal, def: Internal, place: Place): void {
  switch (def.type) {
    case 'object':
      object(def, place);
      break;
    case 'array':
      place.visit(def.element, '[]');
      break;
    case 'tuple':
      place.items(def.items);
      place.visit(def.rest, '[]');
      break;
    case 'record':
    case 'map':
    case 'set':
      place.keepsUnknownKeys();
      if (def.mode) place.step(`${def.mode} record`);
      place.visit(def.keyType, '.<key>');
      place.visit(def.valueType, '.*');
      break;
    case 'union':
      place.cases(
        def.options,
        (one) => labelOf(one, def.discriminator),
        def.inclusive === false && !def.discriminator,
      );
      break;
    case 'intersection':
      place.cases([def.left, def.right], (one) => `and ${one._zod.def.type}`);
      break;
    case 'lazy':
      place.visit(schema._zod.innerType);
      break;
    case 'pipe':
      pipe(def, place);
      break;
    case 'transform':
      place.step(`transform ${place.show(def.transform)}`);
      break;
    case 'catch':
      place.visit(def.innerType);
      place.step(`catch ${place.show(def.catchValue)}`);
      break;
    case 'default':
    case 'prefault':
      // JSON Schema leaves out the default of what is transformed.
      if (place.rewrites(() => place.visit(def.innerType)) || place.hidden) {
        place.step(`${def.type} ${place.show(def.defaultValue)}`);
      }
      break;
    case 'success':
      place.hide().visit(def.innerType);
      break;
    default:
      place.visit(def.innerType);
  }
}

function describeType(schema: Internal, place: Place): void {
  const { def, values, pattern } = schema._zod;
  if (/^(pipe|transform|lazy|catch|default|prefault|readonly)$/.test(def.type)) return;
  const listed = /^(enum|literal)$/.test(def.type) ? ` ${place.show([...values])}` : '';
  place.step(`is ${def.type}${listed}${def.type === 'template_literal' ? ` ${pattern}` : ''}`);
}

export function zod4(schema: Internal, given: Place): void {
  const { def } = schema._zod;
  const meta = (globalThis as Internal).__zod_globalRegistry?.get(schema) ?? schema.meta?.();
  const claims = meta !== undefined && Object.keys(meta).some((key) => claim.test(key));
  const place = given.hide(claims || schema._zod.toJSONSchema !== undefined);
  if (def.coerce) place.step('coerce');
  if (place.hidden) describeType(schema, place);
  parts(schema, def, place);
  if (def.check) check(schema, def.type, place);
  if (!def.checks) return;
  const count = (name: string) => def.checks.filter((one: Internal) => one._zod.def.check === name).length;
  // JSON Schema has no order, and room for one multipleOf.
  const own = place.hide(def.checks.length > 1 && (count('overwrite') > 0 || count('multiple_of') > 1));
  for (const one of def.checks) check(one, def.type, own);
}
