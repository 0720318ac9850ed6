// Matches a URI against a resource's template, which undoes the template's expansion.

import { cheapestWay } from './automaton.ts';
import { automatonOf, type Slot, type State } from './grammar.ts';
import type { Part } from './template.ts';

export type Variables = Record<string, string | string[]>;

export interface Match {
  /** False if it took a less likely reading, such as a part of the path left out. Another template may fit better. */
  readonly exact: boolean;
  readonly variables: Variables;
}

/** It throws a URIError for a URI that fits but has bad percent-encoding. */
export type Matcher = (uri: string) => Match | undefined;

/** `lists` names the variables that are always lists, even of one item or with no `*`. */
export function matcherOf(parts: readonly Part[], lists: ReadonlySet<string> = new Set()): Matcher {
  const end: State = [];
  const start = automatonOf(parts, lists, end);
  return (uri) => {
    const way = cheapestWay(start, end, uri);
    if (!way) {
      return undefined;
    }
    const found = new Map<Slot, string[]>();
    for (const { label, text } of way.captures) {
      const texts = found.get(label) ?? [];
      found.set(label, texts);
      texts.push(text);
    }
    const variables = variablesOf(found, lists);
    return variables && { exact: way.cost === 0, variables };
  };
}

function variablesOf(found: Map<Slot, string[]>, lists: ReadonlySet<string>): Variables | undefined {
  const variables = new Map<string, string | string[]>();
  // In `{id:2}/{id}` the value is the longest, and the others must be its prefixes.
  const length = ({ longest = Number.MAX_VALUE }: Slot) => longest;
  for (const [slot, texts] of [...found].sort(([a], [b]) => length(b) - length(a))) {
    if (texts.length > 1 && !slot.exploded) {
      return undefined;
    }
    const value = readValue(slot, texts, lists.has(slot.name));
    const whole = slot.longest && variables.get(slot.name);
    if (!whole) {
      variables.set(slot.name, value);
    } else if (!String(whole).startsWith(String(value))) {
      return undefined;
    }
  }
  return Object.fromEntries(variables);
}

function readValue({ exploded, expression }: Slot, texts: string[], isList: boolean): string | string[] {
  if (exploded && expression.first === '?') {
    return texts.map(decodeURIComponent);
  }
  const raw = texts.join();
  const whole = decodeURIComponent(raw);
  if ((!exploded && !isList) || (isList && texts.length === 1 && (whole === '' || isJsonList(whole)))) {
    return whole;
  }
  // Commas separate the items of any list, since the SDK's client writes them so. A dot could also be part of
  // an item, so it separates only in a declared list.
  const { separator } = expression;
  const splits = exploded && (separator === '/' || (separator === '.' && isList));
  const items = (splits ? raw.replaceAll(separator, ',') : raw).split(',').map(decodeURIComponent);
  return isList || items.length > 1 ? items : whole;
}

/** A list may come as JSON, like any value that is not a string. */
function isJsonList(text: string): boolean {
  try {
    return Array.isArray(JSON.parse(text));
  } catch {
    return false;
  }
}
