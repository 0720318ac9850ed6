// A task's row is the only record of its state. The queue only decides which replica runs it, and notices
// when that replica is gone.

import { ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { DetailedTask, TaskStatus } from '@modelcontextprotocol/server/ext/tasks';
import { pollIntervalMs } from '../../mcp/tasks/limits.ts';
import type { Asked } from '../../mcp/tasks/store.ts';
import type { Tables } from '../tables.ts';

/** A stored format: a change, to an Order too, needs a new step. JSON is kept as text, which may hold \u0000. */
export const taskTables: Tables = {
  name: 'tasks',
  steps: (schema) => [
    `CREATE TABLE ${schema}.tasks (
      id text PRIMARY KEY, server text NOT NULL, owner text NOT NULL, status text NOT NULL DEFAULT 'working',
      created timestamptz NOT NULL, updated timestamptz NOT NULL, deadline timestamptz NOT NULL,
      expires timestamptz NOT NULL,
      attempt integer NOT NULL DEFAULT -1, running boolean NOT NULL DEFAULT false,
      idempotent boolean NOT NULL DEFAULT true, losses integer NOT NULL DEFAULT 0,
      call text, asked text NOT NULL DEFAULT '{}', message text, outcome text
    );
    CREATE INDEX ON ${schema}.tasks (server, owner);
    CREATE INDEX ON ${schema}.tasks (expires);
    CREATE INDEX ON ${schema}.tasks (deadline) WHERE status IN ('working', 'input_required')`,
    `ALTER TABLE ${schema}.tasks ADD refused boolean NOT NULL DEFAULT false`,
  ],
};

export interface Row {
  id: string;
  status: TaskStatus;
  created: Date;
  updated: Date;
  expires: Date;
  /** The queue's count of deliveries when the task was last claimed. Only that attempt may write. */
  attempt: number;
  /** That attempt has not given the task back. */
  running: boolean;
  /** The tool's `idempotentHint`, in the build that last ran the task. */
  idempotent: boolean;
  /** How many attempts were lost because their replica stopped responding. */
  losses: number;
  /** It ended before its tool ran, so it may be dropped to make room. */
  refused: boolean;
  /** The Order, until the task ends. */
  call: string | null;
  /** The questions by key. */
  asked: string;
  message: string | null;
  /** The result, or the error. */
  outcome: string | null;
}

export const isUnfinished = `status IN ('working', 'input_required')`;

/** Follows SET, and takes the three values of an Ending as $1 to $3. */
export const setEnding = `status = $1, outcome = $2, message = $3, call = NULL, asked = '{}', running = false, updated = now()`;

export type Ending = [status: TaskStatus, outcome: string | null, message: string | null];

export const cancelled: Ending = ['cancelled', null, null];

export function completed(result: object): Ending {
  return ['completed', JSON.stringify(result), null];
}

export function failed(message: string, code: number = ProtocolErrorCode.InternalError): Ending {
  return ['failed', JSON.stringify({ code, message }), JSON.stringify(message)];
}

export function askedIn({ asked }: Pick<Row, 'asked'>): Map<string, Asked> {
  return new Map(Object.entries(JSON.parse(asked)));
}

/** The columns that `taskOf` reads. */
export const shown = 'id, status, created, updated, expires, asked, message, outcome';

export function taskOf(row: Row): DetailedTask {
  const { status } = row;
  const open = [...askedIn(row)].filter(([, { response }]) => response === undefined);
  const inputRequests = Object.fromEntries(open.map(([key, { request }]) => [key, request]));
  return {
    taskId: row.id,
    status,
    ...(row.message && { statusMessage: JSON.parse(row.message) }),
    createdAt: row.created.toISOString(),
    lastUpdatedAt: row.updated.toISOString(),
    ttlMs: row.expires.getTime() - row.created.getTime(),
    pollIntervalMs,
    ...(status === 'input_required' && { inputRequests }),
    ...(row.outcome && { [status === 'failed' ? 'error' : 'result']: JSON.parse(row.outcome) }),
  } as DetailedTask;
}
