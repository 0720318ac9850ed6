// An entry joined with its table. This file is on every start path, so it loads nothing that it can leave.

import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Capability, Entry, Table } from './entry.ts';

export interface Artifact {
  readonly entry: Entry;
  readonly table: Table;
  /** The target directory: the one above the entry file. */
  readonly root: string;
  /** What the table and the entry both hold under one hash. Nothing else is listed or run. */
  readonly routes: ReadonlyMap<string, Capability>;
  /** Registers work for the end of the process, such as disposing of a provider. */
  onClose(work: () => unknown): void;
  /** Registers work that comes before all of that: the end of something that still starts requests. */
  onStop(work: () => unknown): void;
  /** Runs that work, newest first. A surface calls it before it exits. */
  close(): Promise<void>;
}

/** Opens the artifact that an entry belongs to. The table is read from beside it unless one is given. */
export function openArtifact(entry: Entry, table: Table = readTable(entry)): Artifact {
  const stopping: (() => unknown)[] = [];
  const closing: (() => unknown)[] = [];
  const next = () => stopping.pop() ?? closing.pop();
  return {
    entry,
    table,
    root: rootOf(entry),
    routes: heldRoutes(entry, table),
    onClose(work) {
      closing.push(work);
    },
    onStop(work) {
      stopping.push(work);
    },
    async close() {
      for (let work = next(); work; work = next()) {
        try {
          await work();
        } catch (error) {
          console.error(`${entry.name}: while shutting down:`, error);
        }
      }
    },
  };
}

export function rootOf(entry: Pick<Entry, 'url'>): string {
  return fileURLToPath(new URL('..', entry.url)).slice(0, -1);
}

export function readTable(entry: Pick<Entry, 'name' | 'url'>): Table {
  const file = new URL(`../tables/${entry.name}.json`, entry.url);
  try {
    const table: Table = JSON.parse(readFileSync(file, 'utf8'));
    // What routec starts for a trial counts as a build of its own, so it never meets a host's processes.
    table.build += process.env.ROUTEC_TRIAL ?? '';
    return table;
  } catch (cause) {
    const problem = `cannot read ${fileURLToPath(file)}: ${(cause as Error).message}`;
    throw new Error(`${problem}. Copy the whole target directory, or build it again.`, { cause });
  }
}

function heldRoutes(entry: Entry, table: Table): Map<string, Capability> {
  const held = new Map<string, Capability>();
  for (const route of table.routes) {
    // An App and its views run in the browser, so no entry holds their code.
    if (route.kind === 'app' || route.kind === 'view' || entry.routes[route.id]?.hash === route.hash) {
      held.set(route.id, route);
    } else {
      console.error(
        `${entry.name}: ${route.id} is left out: its contract and its code are from different builds`,
      );
    }
  }
  return held;
}
