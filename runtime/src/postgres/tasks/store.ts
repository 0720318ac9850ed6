// What clients ask of tasks. Any replica answers from the rows.

import { createHash, randomUUID } from 'node:crypto';
import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type {
  CreateTaskParams,
  DetailedTask,
  InputResponses,
  Task,
  TaskAccess,
} from '@modelcontextprotocol/server/ext/tasks';
import { RequestError } from '../../error/error.ts';
import { isAnswerTo } from '../../mcp/answers.ts';
import { withheld } from '../../mcp/outage.ts';
import { type Holdings, roomToMake } from '../../mcp/tasks/limits.ts';
import type { Order } from '../../mcp/tasks/order.ts';
import type { Store } from '../../mcp/tasks/store.ts';
import type { Database, Query } from '../database.ts';
import type { Replica } from './replica.ts';
import { askedIn, cancelled, isUnfinished, type Row, setEnding, shown, taskOf } from './rows.ts';

type Key = [id: string, server: string, owner: string];

export class PostgresStore implements Store {
  readonly #database: Database;
  readonly #replica: Replica;
  readonly #server: string;
  readonly #table: string;

  constructor(database: Database, replica: Replica, server: string) {
    this.#database = database;
    this.#replica = replica;
    this.#server = server;
    this.#table = `${database.schema}.tasks`;
  }

  create(params: CreateTaskParams): Promise<Task> {
    const key = this.#keyOf(randomUUID(), params);
    return this.#guarded(async () => {
      const row = await this.#database
        .transaction((query) => this.#insert(query, key, params))
        .catch(async (error) => {
          // A commit that was not confirmed may have been made, and then the task runs.
          const made = error instanceof RequestError && (await this.#find(this.#reader, key));
          return made || Promise.reject(error);
        });
      this.#replica.wake((params.context as Order).call.routeId);
      return taskOf(row);
    });
  }

  get(taskId: string, access?: TaskAccess): Promise<DetailedTask | undefined> {
    return this.#guarded(async () => {
      const row = await this.#find(this.#reader, this.#keyOf(taskId, access));
      return row && taskOf(row);
    });
  }

  update(taskId: string, responses: InputResponses, access?: TaskAccess): Promise<boolean> {
    return this.#change(this.#keyOf(taskId, access), async (query, row) => {
      const asked = askedIn(row);
      for (const [key, response] of Object.entries(responses)) {
        const question = asked.get(key);
        if (question && question.response === undefined) {
          if (!isAnswerTo(question.request.method, response)) {
            const problem = `inputResponses["${key}"] is not a valid ${question.request.method} result`;
            throw new ProtocolError(ProtocolErrorCode.InvalidParams, problem);
          }
          question.response = response;
        }
      }
      const isWaiting = [...asked.values()].some(({ response }) => response === undefined);
      await query(`UPDATE ${this.#table} SET asked = $2, status = $3, updated = now() WHERE id = $1`, [
        row.id,
        JSON.stringify(Object.fromEntries(asked)),
        isWaiting ? 'input_required' : 'working',
      ]);
    });
  }

  cancel(taskId: string, access?: TaskAccess): Promise<boolean> {
    return this.#change(this.#keyOf(taskId, access), (query, { id }) =>
      query(`UPDATE ${this.#table} SET ${setEnding} WHERE id = $4`, [...cancelled, id]),
    );
  }

  drain(patienceMs: number): Promise<void> {
    return this.#replica.drain(patienceMs);
  }

  /** The row and its job are committed together. */
  async #insert(query: Query, key: Key, { context, ttlMs }: CreateTaskParams): Promise<Row> {
    const [id, server, owner] = key;
    const order = context as Order;
    await this.#database.lock(query, `tasks ${server} ${owner}`);
    const [held] = await query<Holdings>(
      `SELECT count(*)::int AS kept, count(*) FILTER (WHERE ${isUnfinished})::int AS unfinished,
        count(*) FILTER (WHERE refused)::int AS refused
        FROM ${this.#table} WHERE server = $1 AND owner = $2 AND expires > now()`,
      [server, owner],
    );
    const excess = roomToMake(held as Holdings);
    if (excess > 0) {
      await query(
        `DELETE FROM ${this.#table} WHERE id IN (SELECT id FROM ${this.#table}
          WHERE server = $1 AND owner = $2 AND expires > now() AND refused ORDER BY updated LIMIT $3)`,
        [server, owner, excess],
      );
    }
    const [row] = await query<Row>(
      `INSERT INTO ${this.#table} (id, server, owner, call, created, updated, expires, deadline)
        VALUES ($1, $2, $3, $4, now(), now(), now() + $5 * interval '1 ms', now() + $6 * interval '1 ms')
        RETURNING ${shown}`,
      [...key, JSON.stringify(order), ttlMs, this.#replica.patienceFor(order)],
    );
    await this.#replica.enqueue(query, id, order);
    return row as Row;
  }

  /** Changes a task unless it has ended, and tells the replica that runs it. False if there is no such task. */
  #change(key: Key, work: (query: Query, row: Row) => Promise<unknown>): Promise<boolean> {
    return this.#guarded(async () => {
      const row = await this.#database.transaction(async (query) => {
        const found = await this.#find(query, key, 'FOR UPDATE');
        if (found?.status === 'working' || found?.status === 'input_required') {
          await work(query, found);
        }
        return found;
      });
      if (row) {
        this.#replica.tell(row.id);
      }
      return row !== undefined;
    });
  }

  readonly #reader: Query = (text, values) => this.#database.query(text, values);

  async #find(query: Query, key: Key, locking = ''): Promise<Row | undefined> {
    const [row] = await query<Row>(
      `SELECT ${shown} FROM ${this.#table} WHERE id = $1 AND server = $2 AND owner = $3 AND expires > now() ${locking}`,
      key,
    );
    return row;
  }

  #keyOf(taskId: string, { principal = '' }: TaskAccess = {}): Key {
    // PostgreSQL takes no \u0000, and indexes no long text.
    const id = /^[\da-f-]{36}$/.test(taskId) ? taskId : '';
    return [id, this.#server, createHash('sha256').update(principal).digest('base64url')];
  }

  async #guarded<Result>(work: () => Promise<Result>): Promise<Result> {
    try {
      await this.#replica.ready();
      return await work();
    } catch (error) {
      if (error instanceof ProtocolError) {
        throw error;
      }
      return withheld(error);
    }
  }
}
