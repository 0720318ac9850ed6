// The limits of tasks, which are the same in every store. docs/tasks.md states them.

import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { RouteContract } from '../../artifact/entry.ts';
import { taskTimeoutMs } from '../exchange.ts';

/** How long a task is kept beyond its time limit. */
export const retentionMs = 24 * 60 * 60 * 1000;
export const pollIntervalMs = 1000;
/** With its envelope, it fits in a message on stdio. */
export const largestResult = 8 * 1024 * 1024;
export const longestStatus = 1000;

const mostUnfinished = 100;
const mostKept = 10_000;

export function timeLimitOf({ config }: RouteContract): number {
  return Math.ceil(config.timeoutMs ?? taskTimeoutMs);
}

/** What one actor has on one server. */
export interface Holdings {
  unfinished: number;
  kept: number;
  /** Those of the kept tasks that were refused before their tool ran. */
  refused: number;
}

/**
 * Throws if there is no room for another task. Otherwise it gives how many refused tasks must go first, so that
 * calls which a rate limit refused never lock their caller out.
 */
export function roomToMake({ unfinished, kept, refused }: Holdings): number {
  if (unfinished >= mostUnfinished) {
    throw tooMany(`${mostUnfinished} unfinished tasks. Wait for one, or cancel one.`);
  }
  if (kept - refused >= mostKept) {
    throw tooMany(`${mostKept} tasks that have not expired. Try again later.`);
  }
  return Math.max(0, kept + 1 - mostKept);
}

function tooMany(what: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidRequest, `This caller already has ${what}`);
}
