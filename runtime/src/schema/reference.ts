// The only code that resolves a `$ref`.

/** What a JSON Pointer, an anchor or an `$id` leads to within one schema, if anything. Nothing is ever fetched. */
export function followReference(root: object, reference: string): unknown {
  return /^#(\/|$)/.test(reference) ? followPointer(root, reference) : findNamed(root, reference);
}

/** A schema with the keywords of the one that its `$ref` points to. zod writes one for a schema with an id. */
export function throughReference<Schema extends { $ref?: unknown }>(schema: Schema, root: object): Schema {
  return typeof schema.$ref === 'string'
    ? { ...(followReference(root, schema.$ref) as object), ...schema }
    : schema;
}

function followPointer(root: object, pointer: string): unknown {
  let node: unknown = root;
  for (const step of decoded(pointer).split('/').slice(1)) {
    node = (node as Record<string, unknown> | undefined)?.[step.replaceAll('~1', '/').replaceAll('~0', '~')];
  }
  return node;
}

/** An id such as `100%` may stand in a pointer without being encoded. */
function decoded(pointer: string): string {
  try {
    return decodeURIComponent(pointer);
  } catch {
    return pointer;
  }
}

function findNamed(node: unknown, name: string): unknown {
  if (typeof node !== 'object' || node === null) {
    return undefined;
  }
  const { $id, $anchor, $dynamicAnchor } = node as Record<string, unknown>;
  if ($id === name || `#${$anchor ?? $dynamicAnchor}` === name) {
    return node;
  }
  return Object.values(node)
    .map((child) => findNamed(child, name))
    .find((found) => found !== undefined);
}
