// Makes and upgrades tables. Each group of them has a version of its own, in the table `versions`.

import { RequestError } from '../error/error.ts';
import type { Database, Query } from './database.ts';

/** A stored format. Its version is the number of steps: a change adds a step, and never edits a released one. */
export interface Tables {
  readonly name: string;
  steps(schema: string): readonly string[];
}

const made = new WeakMap<Database, Map<Tables, Promise<void>>>();

/** Resolves once the tables are current. After a failure, the next call tries again. */
export function ensureTables(database: Database, tables: Tables): Promise<void> {
  const known = made.get(database) ?? new Map<Tables, Promise<void>>();
  made.set(database, known);
  const making =
    known.get(tables) ??
    upgrade(database, tables).catch((error) => {
      known.delete(tables);
      throw error;
    });
  known.set(tables, making);
  return making;
}

/** A newer release may upgrade the tables while this process lives. */
export function checkVersion({ schema }: Database, tables: Tables, version: number): void {
  const known = tables.steps(schema).length;
  if (version > known) {
    throw new RequestError(
      'state-too-new',
      `The ${tables.name} tables in the schema ${schema} were made by a newer release (version ${version}; this one reads ${known}). Upgrade the plugin. Nothing was changed.`,
    );
  }
}

/** It creates only what is missing, so current tables need no right to create anything. */
function upgrade(database: Database, tables: Tables): Promise<void> {
  const { schema } = database;
  const steps = tables.steps(schema);
  return database.transaction(async (query) => {
    // Replicas that start together take turns, and all but the first find the work done.
    await database.lock(query, 'tables');
    await makeVersions(query, schema);
    const [row] = await query<{ version: number }>(`SELECT version FROM ${schema}.versions WHERE name = $1`, [
      tables.name,
    ]);
    const version = row?.version ?? 0;
    checkVersion(database, tables, version);
    if (version < steps.length) {
      await query(steps.slice(version).join(';'));
      await query(
        `INSERT INTO ${schema}.versions VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = $2`,
        [tables.name, steps.length],
      );
    }
  });
}

async function makeVersions(query: Query, schema: string): Promise<void> {
  // From the catalog's rows: a lookup by name may answer from a cache that is older than the lock.
  const [found] = await query<{ versions: string | null }>(
    `SELECT relname AS versions FROM pg_namespace
      LEFT JOIN pg_class ON relnamespace = pg_namespace.oid AND relname = 'versions' WHERE nspname = $1`,
    [schema],
  );
  if (!found) {
    await query(`CREATE SCHEMA ${schema}`);
  }
  if (!found?.versions) {
    await query(`CREATE TABLE ${schema}.versions (name text PRIMARY KEY, version integer NOT NULL)`);
  }
}
