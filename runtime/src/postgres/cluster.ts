// What replicas share, in PostgreSQL. Only an entry of a project with `store: 'postgres'` imports this.

import type { Artifact } from '../artifact/artifact.ts';
import type { Cluster } from '../state/cluster.ts';
import { PostgresBus } from './bus.ts';
import { databaseOf } from './database.ts';
import { storeTables } from './layout.ts';
import { checkVersion, ensureTables } from './tables.ts';

export function openCluster(artifact: Artifact): Cluster {
  const database = databaseOf(artifact);
  const { schema } = database;
  return {
    bus: new PostgresBus(artifact, database),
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
