// What becomes of a task that the queue delivers: it is run, it fails because its last run was lost, or it
// needs nothing.

import type { Database } from '../database.ts';
import { askedIn, failed, isUnfinished, type Row, setEnding } from './rows.ts';

/** A tool that kills its process must not take down one replica after another for ever. */
const mostLosses = 3;

export function notRepeated(what: string): string {
  return `The server that ran this task ${what}. Its tool is not idempotent, so it was not run again, and part of its work may be done.`;
}

export interface Delivery {
  readonly taskId: string;
  /** Rises with each delivery. */
  readonly attempt: number;
  readonly isIdempotent: boolean;
  /** How long the task may go without an outcome from now, before it is failed. */
  readonly patienceMs: number;
}

/** Gives the row if this delivery is to run the task. It is safe to repeat. */
export function claim(database: Database, delivery: Delivery, signal: AbortSignal): Promise<Row | undefined> {
  const { taskId, attempt, isIdempotent, patienceMs } = delivery;
  const table = `${database.schema}.tasks`;
  return database.transaction(
    async (query) => {
      const [row] = await query<Row>(
        `SELECT * FROM ${table} WHERE id = $1 AND attempt <= $2 AND ${isUnfinished} FOR UPDATE`,
        [taskId, attempt],
      );
      if (!row || row.attempt === attempt) {
        return row;
      }
      const losses = row.losses + Number(row.running);
      const reason = obstacleTo(row, losses, isIdempotent);
      if (reason) {
        await query(`UPDATE ${table} SET ${setEnding} WHERE id = $4`, [...failed(reason), taskId]);
        return undefined;
      }
      // Drop the unanswered questions. The new run asks them again if it needs to.
      const answered = [...askedIn(row)].filter(([, { response }]) => response !== undefined);
      const [claimed] = await query<Row>(
        `UPDATE ${table} SET attempt = $2, running = true, idempotent = $3, losses = $4, asked = $5,
          deadline = now() + $6 * interval '1 ms', status = 'working', message = NULL, updated = now()
          WHERE id = $1 RETURNING *`,
        [taskId, attempt, isIdempotent, losses, JSON.stringify(Object.fromEntries(answered)), patienceMs],
      );
      return claimed;
    },
    { signal, patienceMs: Number.POSITIVE_INFINITY },
  );
}

function obstacleTo(row: Row, losses: number, isIdempotent: boolean): string | undefined {
  // During a rolling upgrade the two runs may have different code. Both must say that the tool is idempotent.
  if (row.attempt >= 0 && !(row.idempotent && isIdempotent)) {
    return notRepeated('stopped responding');
  }
  return losses >= mostLosses
    ? `This task was run ${losses} times, and each time its server stopped responding.`
    : undefined;
}
