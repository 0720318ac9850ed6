// Builds the page. A string is always a text node, so nothing from a project is ever read as markup.

export type Child = Node | string | false | null | undefined | readonly Child[];

type Properties<Tag extends keyof HTMLElementTagNameMap> = Partial<
  Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>
>;

/** An element. `name` is its tag and then its classes, as in `p.note.quiet`. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  name: Tag | `${Tag}.${string}`,
  properties: Properties<Tag> | null = null,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const [tag, ...classes] = name.split('.');
  const element = document.createElement(tag as Tag);
  element.classList.add(...classes);
  Object.assign(element, properties);
  return fill(element, children);
}

/** Replaces an element's children. */
export function fill<Parent extends Element>(parent: Parent, ...children: Child[]): Parent {
  const fragment = document.createDocumentFragment();
  for (const child of (children as unknown[]).flat(Number.POSITIVE_INFINITY)) {
    if (child) {
      fragment.append(child as Node | string);
    }
  }
  parent.replaceChildren(fragment);
  return parent;
}

export function svg(tag: string, attributes: Record<string, string>, ...children: Node[]): SVGElement {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

let lastId = 0;

export function newId(): string {
  return `id-${++lastId}`;
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : nouns}`;
}

/** A string as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
