// Messages between replicas. Each is a row, and NOTIFY only says that there are new rows. So a message may have
// any size, and a replica that lost its connection reads what it missed.

import { randomUUID } from 'node:crypto';
import pg from 'pg';
import type { Artifact } from '../artifact/artifact.ts';
import { platform } from '../platform/platform.ts';
import { unsampled } from '../request/telemetry.ts';
import type { Bus } from '../state/cluster.ts';
import { type Database, reasonOf } from './database.ts';
import { storeTables } from './layout.ts';
import { ensureTables } from './tables.ts';

interface Row {
  position: string;
  sender: string;
  topic: string;
  json: string;
}

type Listener = (message: never) => void;

const keptMinutes = 10;
/** Reading without a NOTIFY finds a connection that died in silence, and works through a pooler with no LISTEN. */
const pollMs = 5000;
const reconnectMs = 250;

export class PostgresBus implements Bus {
  readonly #artifact: Artifact;
  readonly #database: Database;
  readonly #name: string;
  readonly #sender = randomUUID();
  readonly #listeners = new Map<string, Set<Listener>>();
  /** What waits for the batch before it to be stored. */
  #batch: { rows: [topic: string, json: string][]; stored: Promise<void> } | undefined;
  #sending: Promise<unknown> = Promise.resolve();
  #started: Promise<void> | undefined;
  /** Of the last message that was read. */
  #position: string | undefined;
  #isClosed = false;
  #hasNews = false;
  #wake = () => {};

  constructor(artifact: Artifact, database: Database) {
    this.#artifact = artifact;
    this.#database = database;
    this.#name = artifact.entry.name;
    artifact.onClose(() => {
      this.#isClosed = true;
      this.#wake();
      return this.#sending;
    });
  }

  publish(topic: string, message: unknown): Promise<void> {
    if (!this.#batch) {
      const rows: [string, string][] = [];
      const stored = this.#sending.then(() => {
        this.#batch = undefined;
        return this.#store(rows);
      });
      this.#batch = { rows, stored };
      this.#sending = stored.catch(() => {});
    }
    this.#batch.rows.push([topic, JSON.stringify(message)]);
    return this.#batch.stored;
  }

  async subscribe<Message>(topic: string, listener: (message: Message) => void): Promise<() => void> {
    const listeners = this.#listeners.get(topic) ?? new Set();
    this.#listeners.set(topic, listeners.add(listener));
    this.#started ??= new Promise(
      (onTried) => void unsampled(this.#artifact, () => this.#keepListening(onTried)),
    );
    await this.#started;
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) {
        this.#listeners.delete(topic);
      }
    };
  }

  async #store(rows: [topic: string, json: string][]): Promise<void> {
    const database = this.#database;
    const { schema } = database;
    await ensureTables(database, storeTables);
    // The lock makes messages commit in order of position. Otherwise a reader could skip one that commits
    // late.
    await database.locked('messages', async (query) => {
      await query(
        `WITH old AS (DELETE FROM ${schema}.messages WHERE sent < now() - interval '${keptMinutes} minutes'),
          new AS (INSERT INTO ${schema}.messages (sender, topic, json) SELECT $1, * FROM unnest($2::text[], $3::text[]))
        SELECT pg_notify($4, '')`,
        [this.#sender, rows.map(([topic]) => topic), rows.map(([, json]) => json), schema],
      );
    });
  }

  async #keepListening(onTried: () => void): Promise<void> {
    const since = performance.now();
    let isLost = false;
    while (!this.#isClosed) {
      let client: pg.Client | undefined;
      try {
        this.#position ??= await this.#positionAt(since);
        onTried();
        client = new pg.Client(this.#database.config);
        await this.#listen(client, () => {
          isLost = false;
        });
      } catch (error) {
        onTried();
        if (!isLost && !this.#isClosed) {
          isLost = true;
          platform.warn(`${this.#name}: waiting for the database: ${reasonOf(error)}`);
        }
        this.#hasNews = false;
        await this.#rest(reconnectMs * (1 + Math.random()));
      } finally {
        client?.end().catch(() => {});
      }
    }
    onTried();
  }

  /**
   * The position of the last message before `time`. It is not simply the newest, as the database may have
   * been down since the first subscription.
   */
  async #positionAt(time: number): Promise<string> {
    const database = this.#database;
    await ensureTables(database, storeTables);
    const [last] = await database.query<Row>(
      `SELECT max(position) AS position FROM ${database.schema}.messages WHERE sent < now() - $1::interval`,
      [`${Math.ceil(performance.now() - time)} milliseconds`],
      { patienceMs: 0 },
    );
    return last?.position ?? '0';
  }

  async #listen(client: pg.Client, onListening: () => void): Promise<void> {
    const { schema } = this.#database;
    const wake = () => {
      this.#hasNews = true;
      this.#wake();
    };
    let failure: Error | undefined;
    client.on('notification', wake).on('error', (error) => {
      failure ??= error;
      wake();
    });
    await client.connect();
    await client.query(`LISTEN ${schema}`);
    while (!this.#isClosed) {
      if (failure) {
        throw failure;
      }
      this.#hasNews = false;
      const { rows } = await client.query<Row>(
        `SELECT position, sender, topic, json FROM ${schema}.messages WHERE position > $1 ORDER BY position`,
        [this.#position],
      );
      onListening();
      for (const row of rows) {
        this.#position = row.position;
        this.#deliver(row);
      }
      await this.#rest(pollMs);
    }
  }

  #deliver({ sender, topic, json }: Row): void {
    for (const listener of sender === this.#sender ? [] : [...(this.#listeners.get(topic) ?? [])]) {
      try {
        listener(JSON.parse(json) as never);
      } catch (error) {
        platform.warn(`${this.#name}: a message from another replica failed: ${platform.describe(error)}`);
      }
    }
  }

  #rest(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, this.#hasNews || this.#isClosed ? 0 : ms);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
