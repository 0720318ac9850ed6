// What a server's replicas share, and whether this process is one of them. postgres/cluster.ts provides it.

import type { Artifact } from '../artifact/artifact.ts';
import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import type { Store } from './store.ts';

/** Carries JSON between a project's processes, in one order for all, and through a restart of the database. */
export interface Bus {
  /** Reaches every other process that has subscribed, and never this one. */
  publish(topic: string, message: unknown): Promise<void>;
  /** The listener gets all that is published once this has resolved. It never rejects, and gives the way to stop. */
  subscribe<Message>(topic: string, listener: (message: Message) => void): Promise<() => void>;
}

/** What any replica needs to serve a client of the handshake revisions. */
export interface SessionRecord {
  /** The client's `initialize` request, as JSON. */
  readonly opening?: string;
  readonly logLevel?: string;
}

/** One server's sessions. An owner is an actor's id. */
export interface SessionRecords {
  add(id: string, owner: string | undefined, opening: string): Promise<void>;
  /**
   * Finds a session and marks it as used. If this replica already has it (`isKnown`), the record has no
   * `opening`, and the query does not wait for a database that is restarting.
   */
  find(id: string, owner: string | undefined, isKnown: boolean): Promise<SessionRecord | undefined>;
  setLogLevel(id: string, level: string): Promise<void>;
  /** Gives false if the session has `most` subscriptions already. */
  subscribe(id: string, uri: string, most: number): Promise<boolean>;
  unsubscribe(id: string, uri: string): Promise<void>;
  subscribersOf(uri: string): Promise<ReadonlySet<string>>;
  remove(id: string): Promise<void>;
}

export interface Cluster {
  readonly bus: Bus;
  readonly sessions: SessionRecords;
  /** `signal` ends a wait for a lock, or for a database that is restarting. */
  store(name: string, signal?: AbortSignal): Store;
  /** Random text that is the same for every replica. The first to ask makes it. */
  secret(name: string): Promise<string>;
  /** Rejects unless the database answers, with tables that this release can use. */
  check(): Promise<void>;
}

export interface ClusterModule {
  openCluster(artifact: Artifact): Cluster;
}

/** The value of `ROUTEC_STORE` that asks for this machine's own stores. */
const local = 'local';
/** A second `@`, or one after the host, is part of a password that was not encoded. */
const postgresUrl = /^postgres(ql)?:\/\/[^/?#]*([/?][^@#]*)?$/;

const clusters = new WeakMap<Artifact, Promise<Cluster>>();
const underTest = new WeakSet<Artifact>();

/** A route test never reaches a database, whatever its environment holds. */
export function keepLocal(artifact: Artifact): void {
  underTest.add(artifact);
}

/** The database's address, or nothing for the local stores. No message quotes it, as it holds a password. */
export function storeAddress(artifact: Artifact): string | undefined {
  const address = platform.variable('ROUTEC_STORE')?.trim();
  if (!address || address === local || underTest.has(artifact)) {
    return undefined;
  }
  if (!artifact.table.store) {
    throw new RequestError(
      'state-unavailable',
      "ROUTEC_STORE is set, but this build has no PostgreSQL driver. Add store: 'postgres' to the root config and build again, or unset ROUTEC_STORE.",
    );
  }
  if (!postgresUrl.test(address)) {
    throw new RequestError(
      'state-unavailable',
      `ROUTEC_STORE must be "${local}" or a URL such as postgres://user:password@host/database. Percent-encode any / ? # or @ in its parts.`,
    );
  }
  return address;
}

/** Nothing with the local stores. It connects at first use. */
export function clusterOf(artifact: Artifact): Promise<Cluster> | undefined {
  if (storeAddress(artifact) && !clusters.has(artifact)) {
    const loading = artifact.entry.cluster?.() as Promise<ClusterModule> | undefined;
    if (loading) {
      clusters.set(
        artifact,
        loading.then(({ openCluster }) => openCluster(artifact)),
      );
    }
  }
  return clusters.get(artifact);
}

/**
 * Comes before serving HTTP. Replicas that were given no address would each keep a state of their own, so a
 * deployment is refused, and a developer's server is told.
 */
export function checkStoreIsChosen(artifact: Artifact, beyondLoopback: boolean): void {
  const isChosen = storeAddress(artifact) || platform.variable('ROUTEC_STORE')?.trim() === local;
  if (!artifact.entry.cluster || isChosen || underTest.has(artifact)) {
    return;
  }
  const remedy = `Set ROUTEC_STORE=postgres://… to share them, or ROUTEC_STORE=${local} for one machine.`;
  if (beyondLoopback || platform.variable('NODE_ENV') === 'production') {
    throw new RequestError(
      'state-unavailable',
      `ROUTEC_STORE is not set, so each replica would keep its own state and tasks. ${remedy}`,
    );
  }
  platform.warn(
    `${artifact.entry.name}: ROUTEC_STORE is not set, so state and tasks stay on this machine. ${remedy}`,
  );
}
