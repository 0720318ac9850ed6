// The project under test, as the compiler describes it, and the way from a route to the entry that holds it.

import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Target } from 'agent-bundle';
import type { Entry, Table } from '../artifact/entry.ts';

export interface Project {
  readonly targets: readonly Target[];
  /** Every entry but the Apps, in order of name. */
  readonly entries: readonly Entry[];
  /** Present when the project has a server. */
  server?(): Promise<typeof import('./server.ts')>;
  /** Present when the project has installed it. */
  client?(): Promise<typeof import('@modelcontextprotocol/client')>;
}

/** An entry on one host. */
export interface Placed {
  readonly entry: Entry;
  readonly table: Table;
}

export let project: Project;

/** Called by the generated module that stands for `agent-bundle/test`. */
export function register(described: Project): void {
  project = described;
}

const tables = new Map<string, Table | undefined>();

function tableOf(entry: Entry, target: Target): Table | undefined {
  const file = fileURLToPath(new URL(`../tables/${target}/${entry.name}.json`, entry.url));
  if (!tables.has(file)) {
    tables.set(file, existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined);
  }
  return tables.get(file);
}

/** What a test asked for. */
export interface Wanted {
  /** The entry's name. */
  readonly entry: string;
  /** The id of a route that the entry must hold. */
  readonly route?: string;
  /** For a message, such as `server "curator"`. */
  readonly what: string;
  /** The names that do exist, for the message when this one is not found. */
  known(): readonly string[];
}

/** Finds an entry on the given target, or on the first that has it. */
export function place({ entry: name, route, what, known }: Wanted, target?: Target): Placed {
  const entry = project.entries.find((other) => other.name === name);
  const holders = project.targets.flatMap((host) => {
    const table = entry && tableOf(entry, host);
    const holds = table && (route === undefined || table.routes.some(({ id }) => id === route));
    return holds ? { entry, table } : [];
  });
  if (holders.length === 0) {
    throw new Error(`No target of this project has the ${what}.${listed(known())}`);
  }
  const placed = holders.find(({ table }) => table.host === (target ?? table.host));
  if (!placed) {
    const hosts = holders.map(({ table }) => table.host).join(', ');
    throw new Error(`The ${what} is built for ${hosts}, not for ${target}.`);
  }
  return placed;
}

export function placeRoute(id: string, entry: string, target?: Target): Placed {
  const kind = id.slice(0, id.indexOf(':') + 1);
  const known = () =>
    project.entries.flatMap(({ routes }) => Object.keys(routes)).filter((other) => other.startsWith(kind));
  return place({ entry, route: id, what: `route ${id}`, known }, target);
}

export function placeServer(name: string, target?: Target): Placed {
  const known = () => entriesUnder('mcp/');
  return place({ entry: `mcp/${name}`, what: `server "${name}"`, known }, target);
}

/** The names of the entries with a prefix, without it. */
export function entriesUnder(prefix: string): string[] {
  return project.entries.flatMap(({ name }) => (name.startsWith(prefix) ? name.slice(prefix.length) : []));
}

const mostListed = 20;

function listed(known: readonly string[]): string {
  const names = [...new Set(known)];
  const more = names.length > mostListed ? `, and ${names.length - mostListed} more` : '';
  return names.length === 0 ? '' : ` There are: ${names.slice(0, mostListed).join(', ')}${more}.`;
}
