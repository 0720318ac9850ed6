// A project's place in a PostgreSQL database: a pool, its schema, and what a failure means.

import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import type { Artifact } from '../artifact/artifact.ts';
import { messageOf, RequestError } from '../error/error.ts';
import { digestOfText } from '../node/digest.ts';
import { storeAddress } from '../state/cluster.ts';

export type Query = <Row = Record<string, unknown>>(text: string, values?: unknown[]) => Promise<Row[]>;

export interface Waiting {
  /** Ends the wait for a database that is restarting. */
  readonly signal?: AbortSignal;
  /** How long to wait for it. */
  readonly patienceMs?: number;
}

const restartMs = 15_000;
const connectMs = 10_000;
const lockSeconds = 30;
/** After this long without an answer, a connection is taken for dead. It outlasts the wait for a lock. */
const silenceMs = 40_000;
/** A frozen replica gives up its locks after this long. */
const frozenSeconds = 20;
/** Leaves room, within PostgreSQL's 63 bytes, for the schemas that are named after this one. */
const longestSchema = 40;
const lockNotAvailable = '55P03';

const databases = new WeakMap<Artifact, Database>();

/** Only for an artifact that has a `storeAddress`. */
export function databaseOf(artifact: Artifact): Database {
  const database = databases.get(artifact) ?? new Database(artifact);
  databases.set(artifact, database);
  return database;
}

export class Database {
  /** Needs no quoting, and has no `__`. Each project has its own, so projects upgrade apart. */
  readonly schema: string;
  /** For a connection outside the pool. */
  readonly config: pg.ClientConfig;
  readonly pool: pg.Pool;
  /** For each lock's name, a promise for the end of this process's last transaction that wants that lock. */
  readonly #turns = new Map<string, Promise<unknown>>();
  #wasReached = false;

  constructor(artifact: Artifact) {
    this.schema = schemaOf(artifact.table.plugin.name);
    this.config = {
      connectionString: storeAddress(artifact),
      fallback_application_name: this.schema,
      connectionTimeoutMillis: connectMs,
      query_timeout: silenceMs,
      keepAlive: true,
    };
    this.pool = new pg.Pool({ ...this.config, allowExitOnIdle: true });
    // The pool drops a connection that breaks, and a query that needed it reports the cause.
    this.pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
    artifact.onClose(() => this.pool.end());
  }

  /** One statement, which must be safe to send twice. */
  query<Row = Record<string, unknown>>(text: string, values?: unknown[], waiting?: Waiting): Promise<Row[]> {
    return this.#connected((query) => query<Row>(text, values), waiting);
  }

  /** The work runs again if the connection breaks before the commit is sent. */
  transaction<T>(work: (query: Query) => Promise<T>, waiting?: Waiting): Promise<T> {
    return this.#connected(async (query) => {
      await query(`BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '${lockSeconds}s';
        SET LOCAL idle_in_transaction_session_timeout = '${frozenSeconds}s'`);
      let result: T;
      try {
        result = await work(query);
      } catch (error) {
        // Any other failure closes the connection, which rolls back too.
        if (error instanceof RequestError) {
          await query('ROLLBACK');
        }
        throw error;
      }
      await query('COMMIT').catch((error) => {
        throw isOutage(error) ? new Uncertain(error.message) : error;
      });
      return result;
    }, waiting);
  }

  /**
   * A transaction under a lock. This process's transactions queue here first, so that they do not fill the
   * pool while they wait.
   */
  locked<T>(name: string, work: (query: Query) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const began = performance.now();
    const earlier = this.#turns.get(name);
    const result = Promise.resolve(earlier).then(() => {
      const waitedMs = performance.now() - began;
      if (earlier) {
        signal?.throwIfAborted();
      }
      if (waitedMs > lockSeconds * 1000) {
        throw busy();
      }
      const underLock = (query: Query) => this.lock(query, name).then(() => work(query));
      return this.transaction(underLock, { signal, patienceMs: restartMs - waitedMs });
    });
    const turn: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.#turns.get(name) === turn && this.#turns.delete(name));
    this.#turns.set(name, turn);
    return result;
  }

  /** Takes a lock, by any name, until the transaction ends. */
  async lock(query: Query, name: string): Promise<void> {
    const key = BigInt.asIntN(64, BigInt(`0x${digestOfText(`${this.schema} ${name}`)}`));
    await query('SELECT pg_advisory_xact_lock($1)', [String(key)]);
  }

  /** An address that has never worked fails at once: it is more likely wrong than restarting. */
  async #connected<T>(work: (query: Query) => Promise<T>, waiting: Waiting = {}): Promise<T> {
    const deadline = performance.now() + (waiting.patienceMs ?? restartMs);
    for (;;) {
      try {
        return await this.#once(work);
      } catch (error) {
        if (!isOutage(error) || !this.#wasReached || this.pool.ending || performance.now() >= deadline) {
          throw this.#explain(error);
        }
      }
      await sleep(50 + Math.random() * 150);
      waiting.signal?.throwIfAborted();
    }
  }

  async #once<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const client = await asDriver(() => this.pool.connect());
    this.#wasReached = true;
    const query: Query = async (text, values) => (await asDriver(() => client.query(text, values))).rows;
    let isSound = true;
    try {
      return await work(query);
    } catch (error) {
      isSound = error instanceof RequestError && !(error instanceof Uncertain);
      throw error;
    } finally {
      client.release(!isSound);
    }
  }

  #explain(error: unknown): unknown {
    if (!(error instanceof Broken || error instanceof pg.DatabaseError)) {
      return error;
    }
    return error instanceof pg.DatabaseError && error.code === lockNotAvailable
      ? busy()
      : new RequestError(
          'state-unavailable',
          `Cannot use the database that ROUTEC_STORE names: ${error.message}. Nothing was changed.`,
        );
  }
}

/** The driver failed, and not the server. It keeps no cause, since that of a bad address holds the password. */
class Broken extends Error {}

class Uncertain extends RequestError {
  constructor(problem: string) {
    super(
      'state-unavailable',
      `The database did not confirm the change: ${problem}. It may have been stored. Send it again with the same idempotency key.`,
    );
  }
}

function busy(): RequestError {
  return new RequestError('state-busy', `Other requests have kept the state locked for ${lockSeconds} s.`);
}

/** Node tries each of a host's addresses, and puts the reasons in an AggregateError. */
export function reasonOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error);
}

async function asDriver<T>(work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof pg.DatabaseError ? error : new Broken(reasonOf(error));
  }
}

/** A broken connection, a server that is stopping or starting, one with no room, or a primary that was demoted. */
function isOutage(error: unknown): boolean {
  return error instanceof pg.DatabaseError
    ? /^(08|57P0[123]|53300|25006|25P03)/.test(error.code ?? '')
    : error instanceof Broken;
}

function schemaOf(plugin: string): string {
  const whole = `routec_${plugin.replaceAll('-', '_')}`;
  return whole.length <= longestSchema
    ? whole
    : `${whole.slice(0, longestSchema - 12)}${digestOfText(plugin).slice(0, 12)}`;
}
