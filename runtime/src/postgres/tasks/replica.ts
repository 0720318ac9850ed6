// This process's share of the tasks: it runs what the queue delivers, follows their rows, looks for dead
// replicas, and gives its tasks back when it stops.

import { setTimeout as delay } from 'node:timers/promises';
import type { Artifact } from '../../artifact/artifact.ts';
import { contractOf } from '../../artifact/load.ts';
import { messageOf } from '../../error/error.ts';
import { timeLimitOf } from '../../mcp/tasks/limits.ts';
import type { Order } from '../../mcp/tasks/order.ts';
import { type Perform, Runs } from '../../mcp/tasks/store.ts';
import { platform } from '../../platform/platform.ts';
import { unsampled } from '../../request/telemetry.ts';
import { type Bus, clusterOf } from '../../state/cluster.ts';
import type { Database, Query } from '../database.ts';
import { ensureTables } from '../tables.ts';
import { type Standing, StoredAttempt } from './attempt.ts';
import { claim, notRepeated } from './claim.ts';
import { heartbeatSeconds, Queue } from './queue.ts';
import { failed, isUnfinished, setEnding, taskTables } from './rows.ts';

/** Tasks that wait for an answer do not count. */
const mostAtOnce = 256;
const roundMs = 3000;
/** How long past its time limit a task may be without an outcome, as when no replica has its tool any more. */
const neglectMs = 60 * 60 * 1000;
/** How long the last writes may take when the process stops. */
const lastWordsMs = 1500;

export class Replica {
  readonly #artifact: Artifact;
  readonly #database: Database;
  readonly #perform: Perform;
  readonly #queue: Queue;
  readonly #runs = new Runs();
  readonly #attempts = new Set<StoredAttempt>();
  readonly #stopping = new AbortController();
  #starting: Promise<void> | undefined;
  #bus: Bus | undefined;
  #hasWarned = false;

  constructor(artifact: Artifact, database: Database, perform: Perform) {
    this.#artifact = artifact;
    this.#database = database;
    this.#perform = perform;
    const tools = [...artifact.routes.values()].filter(({ config }) => config.task).map(({ id }) => id);
    this.#queue = new Queue(database, tools, {
      hasRoom: () => [...this.#attempts].filter(({ isWaiting }) => !isWaiting).length < mostAtOnce,
      take: (routeId, taskId, attempt) => this.#runs.add(this.#run(routeId, taskId, attempt)),
      onError: this.#report,
    });
    artifact.onStop(() => this.#stop());
    void unsampled(artifact, () => this.#keepWatch());
  }

  /** Resolves once the tables and the queues are there. After a failure, the next call tries again. */
  ready(): Promise<void> {
    this.#starting ??= unsampled(this.#artifact, () => this.#start()).catch((error) => {
      this.#starting = undefined;
      throw error;
    });
    return this.#starting;
  }

  patienceFor({ call }: Order): number {
    return this.#patienceOf(call.routeId);
  }

  enqueue(query: Query, taskId: string, { call }: Order): Promise<void> {
    return this.#queue.add(query, call.routeId, taskId);
  }

  wake(routeId: string): void {
    this.#queue.wake(routeId);
  }

  /**
   * Tells the replica that runs a task to read its row again. If the message is lost, the next periodic check
   * does that.
   */
  tell(taskId: string): void {
    this.#hear(taskId);
    this.#bus?.publish('task', taskId).catch(this.#report);
  }

  drain(patienceMs: number): Promise<void> {
    this.#queue.stopTaking();
    return this.#runs.ended(patienceMs);
  }

  async #start(): Promise<void> {
    await ensureTables(this.#database, taskTables);
    if (!this.#bus) {
      const bus = (await clusterOf(this.#artifact))?.bus;
      await bus?.subscribe('task', (taskId: string) => this.#hear(taskId));
      this.#bus = bus;
    }
    this.#stopping.signal.throwIfAborted();
    await this.#queue.start();
  }

  async #run(routeId: string, taskId: string, number: number): Promise<void> {
    const { annotations } = contractOf(this.#artifact, routeId).config as ToolConfig;
    const isIdempotent = annotations?.idempotentHint === true;
    const { signal } = this.#stopping;
    const delivery = { taskId, attempt: number, isIdempotent, patienceMs: this.#patienceOf(routeId) };
    // The second try is for a commit that was not confirmed.
    const claimed = () => claim(this.#database, delivery, signal);
    const row = await claimed().catch(claimed);
    if (number > 0) {
      this.tell(taskId);
    }
    if (!row?.call) {
      return;
    }
    const hire = () => unsampled(this.#artifact, () => this.#queue.hire());
    const attempt = new StoredAttempt(this.#database, row, hire);
    this.#attempts.add(attempt);
    try {
      // It may have been cancelled since the claim, when nobody here was listening for it.
      this.#hear(taskId);
      if (!signal.aborted) {
        await this.#perform(JSON.parse(row.call), attempt);
      }
    } finally {
      this.#attempts.delete(attempt);
      if (signal.aborted) {
        await this.#giveBack(attempt, isIdempotent);
      }
    }
  }

  /**
   * At shutdown, releases an idempotent task to another replica and fails any other. A task that has ended is
   * unchanged.
   */
  async #giveBack(attempt: StoredAttempt, isIdempotent: boolean): Promise<void> {
    const soon = AbortSignal.timeout(lastWordsMs);
    if (!isIdempotent) {
      return attempt.end(failed(notRepeated('was shut down before it finished')), soon);
    }
    await attempt.release(soon);
    throw new Error('this replica is shutting down');
  }

  async #stop(): Promise<void> {
    this.#queue.stopTaking();
    this.#stopping.abort();
    for (const attempt of this.#attempts) {
      attempt.abort();
    }
    await this.#runs.ended(lastWordsMs);
    await this.#queue.stop(lastWordsMs);
  }

  #hear(taskId: string): void {
    this.#follow([...this.#attempts].filter((attempt) => attempt.taskId === taskId)).catch(this.#report);
  }

  async #follow(attempts: StoredAttempt[]): Promise<void> {
    if (attempts.length === 0) {
      return;
    }
    const rows = await this.#database.query<Standing>(
      `SELECT id, status, attempt, asked FROM ${this.#database.schema}.tasks WHERE id = ANY($1)`,
      [attempts.map(({ taskId }) => taskId)],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    for (const attempt of attempts) {
      attempt.see(byId.get(attempt.taskId));
    }
  }

  async #keepWatch(): Promise<void> {
    const { signal } = this.#stopping;
    let reachedAt: number | undefined;
    while (!signal.aborted) {
      try {
        await this.ready();
        await this.#sweep();
        await this.#follow([...this.#attempts]);
        reachedAt ??= performance.now();
        this.#hasWarned = false;
        // No heartbeat could arrive while the database was down. Give live replicas time to send one before
        // looking for dead ones.
        if (performance.now() - reachedAt > 2 * heartbeatSeconds * 1000) {
          await this.#queue.supervise();
        }
      } catch (error) {
        reachedAt = undefined;
        this.#report(error);
      }
      await delay(roundMs, undefined, { signal }).catch(() => {});
    }
  }

  /** Deletes the tasks that have expired, and fails those that nobody has seen to. */
  async #sweep(): Promise<void> {
    const table = `${this.#database.schema}.tasks`;
    const some = (condition: string) =>
      `id IN (SELECT id FROM ${table} WHERE ${condition} LIMIT 1000 FOR UPDATE SKIP LOCKED)`;
    await this.#database.query(
      `WITH old AS (DELETE FROM ${table} WHERE ${some('expires <= now()')})
        UPDATE ${table} SET ${setEnding} WHERE ${some(`${isUnfinished} AND deadline < now() AND expires > now()`)}`,
      failed('No server finished this task within its time limit. Its tool may have been removed.'),
      { patienceMs: 0 },
    );
  }

  #patienceOf(routeId: string): number {
    return timeLimitOf(contractOf(this.#artifact, routeId)) + neglectMs;
  }

  /** An outage fails every poll, and is told once. */
  readonly #report = (error: unknown): void => {
    if (!this.#hasWarned && !this.#stopping.signal.aborted) {
      this.#hasWarned = true;
      platform.warn(`${this.#artifact.entry.name}: tasks: ${messageOf(error)}`);
    }
  };
}
