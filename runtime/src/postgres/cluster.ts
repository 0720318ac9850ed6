// What replicas share, in PostgreSQL. Only an entry of a project with `store: 'postgres'` imports this.

import { randomBytes } from 'node:crypto';
import type { Artifact } from '../artifact/artifact.ts';
import type { Cluster } from '../state/cluster.ts';
import { PostgresBus } from './bus.ts';
import { databaseOf } from './database.ts';
import { storeTables } from './layout.ts';
import { sessionRecords } from './sessions.ts';
import { postgresStore } from './store.ts';
import { checkVersion, ensureTables } from './tables.ts';

export function openCluster(artifact: Artifact): Cluster {
  const database = databaseOf(artifact);
  const { schema } = database;
  return {
    bus: new PostgresBus(artifact, database),
    sessions: sessionRecords(database, artifact.entry.name),
    store: (name, signal) => postgresStore(database, name, signal),
    async secret(name) {
      await ensureTables(database, storeTables);
      // The update changes nothing. It makes RETURNING give the existing row if another replica inserted
      // first.
      const [row] = await database.query<{ value: string }>(
        `INSERT INTO ${schema}.secrets VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET name = $1 RETURNING value`,
        [name, randomBytes(32).toString('base64url')],
      );
      return row?.value as string;
    },
    async check() {
      await ensureTables(database, storeTables);
      const [row] = await database.query<{ version: number }>(
        `SELECT version FROM ${schema}.versions WHERE name = $1`,
        [storeTables.name],
        { patienceMs: 0 },
      );
      checkVersion(database, storeTables, row?.version ?? 0);
    },
  };
}
