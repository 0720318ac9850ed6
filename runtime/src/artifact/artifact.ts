// An artifact at run time: an entry joined with its route table. Every program loads this file at start, so
// keep its imports few.

import type { Entry, RouteContract, Table } from './entry.ts';
import { browserKinds } from './kinds.gen.ts';

/** Where an artifact's files are. */
export interface TargetDirectory {
  /** The directory above the entry file. */
  readonly root: string;
  /** Reads a text file, given by its path from the root. */
  read(path: string): Promise<string>;
}

export interface Artifact extends TargetDirectory {
  readonly entry: Entry;
  readonly table: Table;
  /**
   * The routes that both the table and the entry have, with the same hash. No other route is listed or run.
   */
  readonly routes: ReadonlyMap<string, RouteContract>;
  /** Registers work for the end of the process, such as disposing of a provider. */
  onClose(work: () => unknown): void;
  /**
   * Registers work that runs before any `onClose` work. Use it to stop something that still starts requests.
   */
  onStop(work: () => unknown): void;
  /** Runs that work, newest first. A surface calls it before it exits. */
  close(): Promise<void>;
}

export function createArtifact(entry: Entry, table: Table, directory: TargetDirectory): Artifact {
  const stopping: (() => unknown)[] = [];
  const closing: (() => unknown)[] = [];
  const next = () => stopping.pop() ?? closing.pop();
  return {
    entry,
    table,
    ...directory,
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

function heldRoutes(entry: Entry, table: Table): Map<string, RouteContract> {
  const held = new Map<string, RouteContract>();
  for (const route of table.routes) {
    // An App and its views run in the browser, so no entry holds their code.
    if (browserKinds.has(route.kind) || entry.routes[route.id]?.hash === route.hash) {
      held.set(route.id, route);
    } else {
      console.error(
        `${entry.name}: ${route.id} is left out: its contract and its code are from different builds`,
      );
    }
  }
  return held;
}
