// The parts of a build that the Graph page draws: all of it, what an edit changed, or what the user picks.

import type { Build } from '../catalog.ts';
import type { Kind } from '../kinds.gen.ts';
import { inListOrder, matcher } from '../routes/list.ts';

export const columns = ['sources', 'routes', 'entries'] as const;
export type Column = (typeof columns)[number];

/** A route, with the sources that it is made of and the entries that hold it. */
export interface Strand {
  id: string;
  kind: Kind;
  sources: string[];
  entries: string[];
}

export interface Part extends Record<Column, Set<string>> {
  /** Those of the whole build, by id and in the order of the list of routes. */
  strands: Map<string, Strand>;
}

export function wholeOf(build: Build): Part {
  const strands = new Map<string, Strand>();
  for (const { id, kind, source } of inListOrder(build.graph.routes)) {
    strands.set(id, { id, kind, sources: build.sources[id] ?? [source], entries: [] });
  }
  for (const { name, routes } of build.entries) {
    for (const id of routes) {
      strands.get(id)?.entries.push(name);
    }
  }
  return {
    strands,
    sources: new Set([...strands.values()].flatMap(({ sources }) => sources)),
    routes: new Set(strands.keys()),
    entries: new Set(build.entries.map(({ name }) => name)),
  };
}

/** What the last edit changed or removed. */
export function editOf({ edit, removed }: Build, whole: Part): Part {
  const gone = removed.routes.map((route) => [route.id, route] as const);
  return {
    strands: new Map([...gone, ...whole.strands]),
    sources: new Set([...edit.sources, ...removed.sources]),
    routes: new Set([...edit.routes, ...gone.map(([id]) => id)]),
    entries: new Set([...edit.entries, ...removed.entries]),
  };
}

export function strandsOf({ strands, routes }: Part): Strand[] {
  return [...strands.values()].filter(({ id }) => routes.has(id));
}

export function isEmpty(part: Part): boolean {
  return columns.every((column) => part[column].size === 0);
}

/** Some names of one column, with what they are joined to in the others. */
export function around(part: Part, column: Column, names: string[]): Part {
  const picked = new Set(names);
  const strands = strandsOf(part).filter((strand) =>
    column === 'routes' ? picked.has(strand.id) : strand[column].some((name) => picked.has(name)),
  );
  const joined = (side: 'sources' | 'entries') =>
    new Set(strands.flatMap((strand) => strand[side].filter((name) => part[side].has(name))));
  return {
    strands: part.strands,
    sources: joined('sources'),
    routes: new Set(strands.map(({ id }) => id)),
    entries: joined('entries'),
    [column]: picked,
  };
}

/** The routes, modules and entries that have each word of a search, with what they are joined to. */
export function found(part: Part, search: string, build: Build): Part {
  const words = search.toLowerCase().split(/\s+/);
  const described = new Set(build.graph.routes.filter(matcher(search)).map(({ id }) => id));
  const matches = (name: string) =>
    described.has(name) || words.every((word) => name.toLowerCase().includes(word));
  const finds = columns.map((column) => around(part, column, [...part[column]].filter(matches)));
  const inAny = (column: Column) => new Set(finds.flatMap((find) => [...find[column]]));
  return {
    strands: part.strands,
    sources: inAny('sources'),
    routes: inAny('routes'),
    entries: inAny('entries'),
  };
}
