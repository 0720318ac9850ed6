// The JSON Schema keywords that constrain a value, and references between schemas.

export type Subschema = Keywords | boolean;

export interface Keywords {
  $ref?: string;
  $dynamicRef?: string;
  $id?: string;
  $anchor?: string;
  $dynamicAnchor?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  items?: Subschema | Subschema[];
  prefixItems?: Subschema[];
  additionalItems?: Subschema;
  unevaluatedItems?: Subschema;
  contains?: Subschema;
  minContains?: number;
  maxContains?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Subschema>;
  patternProperties?: Record<string, Subschema>;
  additionalProperties?: Subschema;
  unevaluatedProperties?: Subschema;
  propertyNames?: Subschema;
  required?: string[];
  dependencies?: Record<string, string[] | Subschema>;
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Subschema>;
  minProperties?: number;
  maxProperties?: number;
  allOf?: Subschema[];
  anyOf?: Subschema[];
  oneOf?: Subschema[];
  not?: Subschema;
  if?: Subschema;
  then?: Subschema;
  else?: Subschema;
}

/** Follows a JSON Pointer, an anchor or an `$id` within one schema. Nothing is ever fetched. */
export function resolveReference(root: Keywords, reference: string): Subschema {
  const found = /^#(\/|$)/.test(reference)
    ? followPointer(root, decodeURIComponent(reference))
    : findNamed(root, reference);
  if (found === undefined) {
    throw new Error(`the schema refers to ${reference}, which is not part of it`);
  }
  return found as Subschema;
}

/** A schema with the keywords of the one that its `$ref` points to. zod writes one for a schema with an id. */
export function throughReference<Schema extends { $ref?: unknown }>(schema: Schema, root: object): Schema {
  return typeof schema.$ref === 'string'
    ? { ...(followPointer(root, schema.$ref) as object), ...schema }
    : schema;
}

function followPointer(root: object, pointer: string): unknown {
  let node: unknown = root;
  for (const step of pointer.split('/').slice(1)) {
    node = (node as Record<string, unknown> | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  return node;
}

function findNamed(node: unknown, name: string): unknown {
  if (typeof node !== 'object' || node === null) {
    return undefined;
  }
  const { $id, $anchor, $dynamicAnchor } = node as Keywords;
  if ($id === name || `#${$anchor ?? $dynamicAnchor}` === name) {
    return node;
  }
  return Object.values(node)
    .map((child) => findNamed(child, name))
    .find((found) => found !== undefined);
}
