// A hook answers its host exactly once, however its process ends.

import { writeSync } from 'node:fs';
import type { EventName } from 'agent-bundle';
import { type Answer, failureAnswer, oneLine } from './answer.ts';
import type { Hook } from './table.ts';

export interface Reply {
  /** Writes the answer, unless one is written already. */
  send(answer: Answer): void;
  /** Sends the answer and ends the process. */
  finish(answer: Answer): never;
  /** Finishes with what `onError` makes of the error. */
  fail(error: unknown): never;
  /** The milliseconds left until the hook's deadline. */
  timeLeft(): number;
  /** The answer once that deadline has passed. */
  readonly late: Answer;
  /** 0 while nobody has answered, 2 while the watchdog does, and otherwise 1. */
  readonly taken: Int32Array;
}

/** Node runs a longer timer at once. */
const longestTimerMs = 2 ** 31 - 1;

export function openReply(event: EventName, hook: Hook): Reply {
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const exit = process.exit.bind(process);
  const deadline = Date.now() + hook.deadlineMs;
  const late = failureAnswer(event, hook, `it gave no answer within ${hook.deadlineMs} ms`);
  const send = (answer: Answer) => {
    const output = answer.output && JSON.stringify(answer.output);
    if (Atomics.compareExchange(taken, 0, 0, 1) === 0) {
      writeLine(1, output);
      writeLine(2, answer.problem);
    }
    // To exit while the watchdog is still writing its denial would be to fail open.
    Atomics.wait(taken, 0, 2);
  };
  const finish = (answer: Answer): never => {
    send(answer);
    return exit(0);
  };
  const fail = (error: unknown) => finish(failureAnswer(event, hook, describe(error)));

  setTimeout(() => finish(late), Math.min(hook.deadlineMs, longestTimerMs));
  process.on('uncaughtException', fail);
  process.on('exit', (code) => {
    if (taken[0] === 0) {
      send(failureAnswer(event, hook, `it ended the process with code ${code} before it answered`));
    }
    // A host reads the answer only after 0, and takes 2 for a denial.
    process.exitCode = 0;
  });
  return { send, finish, fail, timeLeft: () => deadline - Date.now(), late, taken };
}

/** Without its table a hook cannot word an answer, but every host takes exit code 2 for a denial. */
export function refuseBlindly(event: EventName, denies: boolean, error: unknown): never {
  writeLine(
    2,
    `event:${event} failed: ${oneLine(describe(error))} (onError: ${denies ? 'deny' : 'continue'})`,
  );
  return process.exit(denies ? 2 : 0);
}

function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Writes before it returns, as it must in an exit handler. */
function writeLine(descriptor: number, line: string | undefined): void {
  let rest = Buffer.from(line === undefined ? '' : `${line}\n`);
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      // Anything but a full pipe means that nobody is reading.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
        return;
      }
    }
  }
}
