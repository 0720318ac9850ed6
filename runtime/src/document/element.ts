// React's element shape, without React: a plain route may import `@agent-bundle/runtime` and load none of it.

const elementTag = Symbol.for('react.transitional.element');

export interface Element {
  $$typeof: symbol;
  type: unknown;
  props: Record<string, unknown>;
}

export function hostElement(type: string, props: Record<string, unknown>) {
  return { $$typeof: elementTag, type, key: null, ref: null, props };
}

export function isElement(value: unknown): value is Element {
  return (value as Partial<Element> | null | undefined)?.$$typeof === elementTag;
}

/** Whether a route's result needs a render: an element, or a list with one in it. */
export function isJsx(result: unknown): boolean {
  return isElement(result) || (Array.isArray(result) && result.some(isElement));
}
