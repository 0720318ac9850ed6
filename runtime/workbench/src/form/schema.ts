// Reads a JSON Schema as far as a form or a table of fields needs to. The route itself does the checking.

import { throughReference } from '../../../src/schema/reference.ts';
import type { JsonObject } from '../catalog.ts';

export interface Schema {
  $ref?: string;
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  /** MCP's older way to give each of `enum` a title. */
  enumNames?: string[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  allOf?: Schema[];
  additionalProperties?: Schema | boolean;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  format?: string;
  minimum?: number;
  maximum?: number;
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A copy of a schema, with its `$ref` replaced by the schema that it refers to. */
export function resolve(schema: Schema, root: Schema): Schema {
  return { ...throughReference(schema, root), $ref: undefined };
}

/** The alternatives of a union. */
export function branchesOf(schema: Schema): Schema[] | undefined {
  const { anyOf, oneOf, type } = schema;
  return anyOf ?? oneOf ?? (Array.isArray(type) ? type.map((one) => ({ ...schema, type: one })) : undefined);
}

/** Whether a form can be made for an input: it has named properties, or is a union. */
export function hasFields(root: Schema): boolean {
  const schema = resolve(root, root);
  return Object.keys(schema.properties ?? {}).length > 0 || branchesOf(schema) !== undefined;
}

/** Whether an input may hold something that no field names, as a record or an intersection does. */
export function takesOthers(root: Schema): boolean {
  const { allOf, additionalProperties } = resolve(root, root);
  return Boolean(allOf ?? additionalProperties);
}

export interface Choice {
  value: unknown;
  title?: string;
}

/** Every value that a schema admits, if they can be listed. */
export function choicesOf(schema: Schema): Choice[] | undefined {
  if ('const' in schema) {
    return [{ value: schema.const, title: schema.title }];
  }
  if (schema.type === 'null') {
    return [{ value: null }];
  }
  const listed = branchesOf(schema)?.map((branch) => choicesOf(Object(branch)));
  if (!schema.enum && listed?.every((choices) => choices !== undefined)) {
    return listed.flat();
  }
  const values = schema.enum ?? (schema.type === 'boolean' ? [true, false] : undefined);
  return values?.map((value, index) => ({ value, title: schema.enumNames?.[index] }));
}

/** A schema in a few words, such as `string[]` or `integer, 1 to 256`. */
export function describe(given: Schema, root: Schema, depth = 0): string {
  const schema = resolve(given, root);
  const branches = branchesOf(schema);
  if ('const' in schema) {
    return JSON.stringify(schema.const);
  }
  if (branches && depth < 2) {
    return [...new Set(branches.map((branch) => describe(branch, root, depth + 1)))].join(' | ');
  }
  if (schema.type === 'array' && schema.items && depth < 2) {
    const item = describe(schema.items, root, depth + 1);
    return item.includes(' ') ? `(${item})[]` : `${item}[]`;
  }
  const name = schema.enum ? 'choice' : (schema.format ?? String(schema.type ?? 'any'));
  return depth === 0 ? name + rangeOf(schema) : name;
}

function rangeOf(schema: Schema): string {
  // zod bounds every integer by what a number can hold.
  const [least, most] = [schema.minimum, schema.maximum].map((bound) =>
    Math.abs(bound ?? Number.POSITIVE_INFINITY) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  if (least === undefined) {
    return most === undefined ? '' : `, up to ${most}`;
  }
  return most === undefined ? `, from ${least}` : `, ${least} to ${most}`;
}
