// pg-boss, which hands each task to one replica and hands it on when that one's heartbeat stops. Each tool has
// its own queue, so a replica takes only the tasks that its build can run.

import { type Job, PgBoss } from 'pg-boss';
import type { Database, Query } from '../database.ts';

/** A replica is given up after this long without a heartbeat. */
const silenceSeconds = 20;
export const heartbeatSeconds = 4;
/** The most that pg-boss allows. */
const longestJobSeconds = 14 * 24 * 60 * 60;

export interface Consumer {
  hasRoom(): boolean;
  /** A rejection has the task delivered again. */
  take(routeId: string, taskId: string, attempt: number): Promise<void>;
  onError(error: unknown): void;
}

export class Queue {
  readonly #boss: PgBoss;
  readonly #routeIds: readonly string[];
  readonly #consumer: Consumer;
  /**
   * A spare worker for each tool. A worker of pg-boss runs one job at a time, so each tool needs one more
   * than it has jobs.
   */
  readonly #idle = new Map<string, Promise<string>>();
  #isTaking = true;

  constructor(database: Database, routeIds: readonly string[], consumer: Consumer) {
    this.#routeIds = routeIds;
    this.#consumer = consumer;
    this.#boss = new PgBoss({
      // A pool of its own, so that no heartbeat waits behind the requests.
      ...(database.config as object),
      max: 3,
      schema: `${database.schema}__queue`,
      supervise: false,
      monitorIntervalSeconds: 2,
      schedule: false,
      registerInstance: false,
      openTelemetry: { enabled: false },
    });
    this.#boss.on('error', consumer.onError);
  }

  async start(): Promise<void> {
    await this.#boss.start();
    for (const routeId of this.#routeIds) {
      await this.#boss.createQueue(nameOf(routeId), { heartbeatSeconds: silenceSeconds });
    }
    this.hire();
  }

  /** As part of the transaction of `query`. */
  async add(query: Query, routeId: string, taskId: string): Promise<void> {
    await this.#boss.send(nameOf(routeId), null, {
      id: taskId,
      // The task's row says when to give up.
      retryLimit: 10_000,
      retryDelay: 1,
      expireInSeconds: longestJobSeconds,
      deleteAfterSeconds: 60,
      db: { executeSql: async (text, values) => ({ rows: await query(text, values) }) },
    });
  }

  /** Spares a new task the wait for the next poll. */
  wake(routeId: string): void {
    this.#idle.get(routeId)?.then((id) => this.#boss.notifyWorker(id), this.#consumer.onError);
  }

  /** Looks for work for each tool, while there is room. */
  hire(): void {
    for (const routeId of this.#routeIds) {
      if (this.#isTaking && !this.#idle.has(routeId) && this.#consumer.hasRoom()) {
        const options = { heartbeatRefreshSeconds: heartbeatSeconds };
        const hired = this.#boss.work(nameOf(routeId), options, ([job]) => this.#work(routeId, job as Job));
        this.#idle.set(routeId, hired);
      }
    }
  }

  /** Takes back the jobs whose heartbeat has stopped, and deletes old ones. */
  supervise(): Promise<void> {
    return this.#boss.supervise();
  }

  stopTaking(): void {
    this.#isTaking = false;
    for (const routeId of [...this.#idle.keys()]) {
      this.#retire(routeId);
    }
  }

  stop(patienceMs: number): Promise<void> {
    return this.#boss.stop({ timeout: patienceMs });
  }

  async #work(routeId: string, job: Job): Promise<void> {
    if (!this.#isTaking) {
      throw new Error('this replica is shutting down');
    }
    this.#retire(routeId);
    this.hire();
    await this.#consumer.take(routeId, job.id, job.retryCount).finally(() => this.hire());
  }

  /** The worker ends once it has no job. */
  #retire(routeId: string): void {
    this.#idle
      .get(routeId)
      ?.then((id) => this.#boss.offWork(nameOf(routeId), { id, wait: false }))
      .catch(this.#consumer.onError);
    this.#idle.delete(routeId);
  }
}

function nameOf(routeId: string): string {
  return routeId.replace(/[^\w./-]/g, '_');
}
