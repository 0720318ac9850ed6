// One run in `routec dev`: the events that it sends, and what the user can ask of it meanwhile.

import type { Fault } from '../../../src/dev/notes.ts';
import { readLines, request } from '../api.ts';
import type { JsonObject } from '../catalog.ts';
import { messageOf } from '../dom.ts';
import type { Round } from './questions.ts';

/** Why a run has no answer. Only `not-run` promises that its route never started. */
export type Stop = 'not-run' | 'no-answer' | 'cancelled' | 'killed';

export class Stopped extends Error {
  readonly how: Stop;

  constructor(how: Stop, message = '') {
    super(message);
    this.how = how;
  }
}

/** A JSON-RPC message from a server. */
export interface Message {
  method?: string;
  params?: JsonObject;
  result?: JsonObject;
  error?: { code: number; message: string };
}

export interface Task extends Round {
  taskId: string;
  status: string;
  statusMessage?: string;
}

export type RunEvent =
  | { type: 'queued' | 'started' | 'overlapped' }
  | { type: 'accepted' | 'blocked'; run: string }
  | { type: 'message'; message: Message }
  | { type: 'task'; run: string; task: Task }
  | { type: 'log' | 'output'; text: string }
  | { type: 'fault'; fault: Fault }
  | { type: 'exit'; code: number }
  | { type: 'stopped'; how: Stop; message: string }
  | { type: 'end'; ms: number };

export function order(run: string, what: { cancel: true } | { kill: true } | { answers: JsonObject }): void {
  // If `routec dev` has gone, the run's own feed says so.
  request(`runs/${run}`, { method: 'POST', body: JSON.stringify(what) }).catch(() => {});
}

/** A browser has six connections to a host. One follows the catalog, and one stays free for orders. */
const mostAtOnce = 4;
const inFlight = new Set<Promise<unknown>>();

/** Throws `Stopped` if there is no answer. `signal` asks for a cancel, and the feed says what came of it. */
export async function run(
  what: 'mcp' | 'command' | 'event',
  body: JsonObject,
  signal: AbortSignal,
  hear: (event: RunEvent) => void,
): Promise<void> {
  while (inFlight.size >= mostAtOnce) {
    hear({ type: 'queued' });
    await orCancelled(Promise.race(inFlight), signal);
  }
  if (signal.aborted) {
    throw new Stopped('cancelled');
  }
  const followed = follow(what, body, signal, hear);
  const over: Promise<unknown> = followed.catch(() => {}).then(() => inFlight.delete(over));
  inFlight.add(over);
  await followed;
}

/** Stops waiting when the user cancels. */
export function orCancelled<Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    onAbort(signal, () => reject(new Stopped('cancelled')));
    work.then(resolve, reject);
  });
}

function onAbort(signal: AbortSignal, listener: () => void, until?: AbortSignal): void {
  if (signal.aborted) {
    listener();
  }
  signal.addEventListener('abort', listener, { signal: until });
}

async function follow(what: string, body: JsonObject, signal: AbortSignal, hear: (event: RunEvent) => void) {
  const response = await request(what, { method: 'POST', body: JSON.stringify(body) }).catch((error) => {
    // A connection that broke may have carried the request first.
    throw error instanceof TypeError ? lostConnection() : new Stopped('not-run', messageOf(error));
  });
  const ended = new AbortController();
  let stopped: Stopped | undefined;
  await readLines<RunEvent>(response, (event) => {
    if (event.type === 'accepted') {
      onAbort(signal, () => order(event.run, { cancel: true }), ended.signal);
    } else if (event.type === 'stopped') {
      stopped = new Stopped(event.how, event.message);
    } else if (event.type === 'end') {
      ended.abort();
    }
    hear(event);
  }).catch(console.error);
  if (stopped || !ended.signal.aborted) {
    throw stopped ?? lostConnection();
  }
}

function lostConnection(): Stopped {
  return new Stopped('no-answer', 'The connection to routec dev was lost.');
}
