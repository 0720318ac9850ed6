// One replica's run of one task. Every write names the attempt, so a replica that was given up for dead
// changes nothing when it comes back.

import { setTimeout as delay } from 'node:timers/promises';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { InputRequests, InputResponses } from '@modelcontextprotocol/server/ext/tasks';
import type { Asked, Attempt } from '../../mcp/tasks/store.ts';
import type { Database } from '../database.ts';
import { askedIn, completed, type Ending, failed, isUnfinished, type Row, setEnding } from './rows.ts';

/** Progress is written at most this often. */
const statusMs = 200;

export type Standing = Pick<Row, 'id' | 'status' | 'attempt' | 'asked'>;

export class StoredAttempt implements Attempt {
  readonly taskId: string;
  readonly number: number;
  readonly earlier: Record<string, Asked>;
  readonly #database: Database;
  readonly #onWaiting: () => void;
  readonly #stop = new AbortController();
  readonly signal = this.#stop.signal;
  #asked: Map<string, Asked>;
  #question:
    | { keys: string[]; resolve(responses: InputResponses): void; reject(reason: unknown): void }
    | undefined;
  #unwritten: string | undefined;
  #isWriting = false;
  #isEnding = false;

  constructor(database: Database, row: Standing, onWaiting: () => void) {
    this.#database = database;
    this.#onWaiting = onWaiting;
    this.taskId = row.id;
    this.number = row.attempt;
    this.#asked = askedIn(row);
    this.earlier = Object.fromEntries(this.#asked);
  }

  get isWaiting(): boolean {
    return this.#question !== undefined;
  }

  abort(): void {
    this.#stop.abort();
    this.#question?.reject(this.signal.reason);
  }

  /**
   * Reacts to the task's current row, which is undefined if it was deleted. It aborts the run, or hands it
   * its answers.
   */
  see(row: Standing | undefined): void {
    if (row?.attempt !== this.number || (row.status !== 'working' && row.status !== 'input_required')) {
      // Do not abort if this attempt is itself ending the task.
      if (!this.#isEnding) {
        this.abort();
      }
      return;
    }
    const asked = askedIn(row);
    const answers = this.#question?.keys.map((key) => [key, asked.get(key)?.response]);
    if (answers?.every(([, response]) => response !== undefined)) {
      this.#asked = asked;
      this.#question?.resolve(Object.fromEntries(answers));
      this.#question = undefined;
    }
  }

  /** A route that reports progress does not wait for the database. */
  async status(message: string): Promise<void> {
    this.#unwritten = message;
    if (!this.#isWriting) {
      void this.#writeStatus();
    }
  }

  async requireInput(requests: InputRequests): Promise<InputResponses> {
    this.signal.throwIfAborted();
    const before = JSON.stringify(Object.fromEntries(this.#asked));
    const added = Object.entries(requests).map(([key, request]) => [key, { request }]);
    const after = JSON.stringify(Object.fromEntries([...this.#asked, ...added]));
    const answered = new Promise<InputResponses>((resolve, reject) => {
      this.#question = { keys: Object.keys(requests), resolve, reject };
    });
    // The condition on `asked` keeps a repeat of this statement from erasing an answer that came in between.
    const set = `asked = $1, status = 'input_required', updated = now()`;
    const written = this.#write(set, [after, before], this.signal, 'AND asked = $2').then(this.#onWaiting);
    return (await Promise.all([answered, written]))[0];
  }

  complete(result: CallToolResult): Promise<void> {
    return this.end(completed(result), this.signal);
  }

  refuse(result: CallToolResult): Promise<void> {
    // The tool may have run in an earlier attempt.
    return this.end(completed(result), this.signal, this.number === 0);
  }

  fail({ code, message }: { code: number; message: string }): Promise<void> {
    return this.end(failed(message, code), this.signal);
  }

  end(ending: Ending, signal: AbortSignal, isRefused = false): Promise<void> {
    this.#isEnding = true;
    this.#question?.reject(new Error('the task has ended'));
    return this.#write(`${setEnding}, refused = $4`, [...ending, isRefused], signal);
  }

  /** Leaves the task to the next attempt. */
  release(signal: AbortSignal): Promise<void> {
    return this.#write('running = false', [], signal);
  }

  async #writeStatus(): Promise<void> {
    this.#isWriting = true;
    while (this.#unwritten !== undefined && !this.#isEnding && !this.signal.aborted) {
      const message = JSON.stringify(this.#unwritten);
      this.#unwritten = undefined;
      // Progress that is lost harms nothing, and the outcome's write reports what is wrong.
      await this.#write('message = $1, updated = now()', [message], this.signal).catch(() => {});
      await delay(statusMs);
    }
    this.#isWriting = false;
  }

  /** It waits out an outage of any length, until the signal aborts. */
  async #write(set: string, values: unknown[], signal: AbortSignal, condition = ''): Promise<void> {
    await this.#database.query(
      `UPDATE ${this.#database.schema}.tasks SET ${set}
        WHERE id = $${values.length + 1} AND attempt = $${values.length + 2} AND ${isUnfinished} ${condition}`,
      [...values, this.taskId, this.number],
      { signal, patienceMs: Number.POSITIVE_INFINITY },
    );
  }
}
