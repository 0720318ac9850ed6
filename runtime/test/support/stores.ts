// Every way in which state and notices are kept, for the suites that hold them all to the same rules.

import { join } from 'node:path';
import { after } from 'node:test';
import type { Artifact } from '../../src/artifact/artifact.ts';
import { digestOfText } from '../../src/node/digest.ts';
import { sqliteStore } from '../../src/node/state/sqlite.ts';
import * as cluster from '../../src/postgres/cluster.ts';
import { memoryStore } from '../../src/state/memory.ts';
import type { Store } from '../../src/state/store.ts';
import { artifactOf, type Modules, newDirectory } from './context.ts';
import { startPostgres, withoutPostgres } from './postgres.ts';

export interface Keeping {
  readonly title: string;
  readonly lifetime: string;
  readonly skip?: string | false;
  /** A process of a project. Those with the same directory have the same durable state. */
  open(modules: Modules, directory?: string): Artifact;
  newStore(): Store;
}

export const postgres = withoutPostgres ? undefined : await startPostgres();
after(() => postgres?.close());

/** A process of a project with `store: 'postgres'`. Open it last: the address is in this process's environment. */
export function replicaOf(modules: Modules, name: string, url = postgres?.url): Artifact {
  const artifact = artifactOf(modules, { store: 'postgres', plugin: { name, version: '1.0.0' } });
  artifact.entry.cluster = async () => cluster;
  process.env.ROUTEC_STORE = url;
  return artifact;
}

const open: Keeping['open'] = (modules, directory) => artifactOf(modules, {}, directory);

export const inMemory: Keeping = { title: 'process', lifetime: 'process', open, newStore: memoryStore };

export const keepings: Keeping[] = [
  { ...inMemory, title: 'request', lifetime: 'request' },
  inMemory,
  {
    title: 'workspace-durable on SQLite',
    lifetime: 'workspace-durable',
    open,
    newStore: () => sqliteStore(join(newDirectory(), 'state.sqlite')),
  },
  {
    title: 'workspace-durable on PostgreSQL',
    lifetime: 'workspace-durable',
    skip: withoutPostgres,
    open: (modules, directory = newDirectory()) => replicaOf(modules, digestOfText(directory)),
    newStore: () => cluster.openCluster(replicaOf({}, digestOfText(newDirectory()))).store('suite'),
  },
];
