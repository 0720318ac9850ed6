// A hook answers its host exactly once, however its process ends.

import fs from 'node:fs';
import type { EventName } from 'agent-bundle';
import { wellFormedJson } from '../artifact/json.ts';
import { type Answer, failureAnswer, oneLine } from './answer.ts';
import type { Hook } from './table.ts';

// Taken before `divertDescriptors` wraps them.
const { readSync, writeSync } = fs;

/** Where a line is written. */
export interface Channel {
  descriptor: number;
  /**
   * The descriptor leads to a child process, which passes the line on to the host and then closes its end.
   */
  relayed: boolean;
}

const stderr: Channel = { descriptor: 2, relayed: false };

export interface Reply {
  /** Where the answer goes. */
  readonly channel: Channel;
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

/** The longest delay that a timer can have. Node fires a timer with a longer one at once. */
const longestTimerMs = 2 ** 31 - 1;

export function openReply(event: EventName, hook: Hook): Reply {
  const taken = new Int32Array(new SharedArrayBuffer(4));
  const exit = process.exit.bind(process);
  const deadline = Date.now() + hook.deadlineMs;
  const late = failureAnswer(event, hook, `it gave no answer within ${hook.deadlineMs} ms`);
  const channel = { descriptor: 1, relayed: false };
  const send = (answer: Answer) => {
    const output = answer.output && wellFormedJson(answer.output);
    if (Atomics.compareExchange(taken, 0, 0, 1) === 0) {
      writeLine(channel, output);
      writeLine(stderr, answer.problem);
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
  return { channel, send, finish, fail, timeLeft: () => deadline - Date.now(), late, taken };
}

/**
 * Exits when the table cannot be read. The hook then cannot format an answer, but every host takes exit code
 * 2 for a denial.
 */
export function refuseBlindly(event: EventName, denies: boolean, error: unknown): never {
  writeLine(
    stderr,
    `event:${event} failed: ${oneLine(describe(error))} (onError: ${denies ? 'deny' : 'continue'})`,
  );
  return process.exit(denies ? 2 : 0);
}

function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/**
 * Returns once the host has the line, as it must in an exit handler. The watchdog runs this from its source
 * text, so it uses nothing outside itself when it is given `io`.
 */
export function writeLine(
  { descriptor, relayed }: Channel,
  line: string | undefined,
  io = { readSync, writeSync },
): void {
  let rest = Buffer.from(line === undefined ? '' : `${line}\n`);
  let passing = relayed && rest.length > 0;
  while (rest.length > 0 || passing) {
    try {
      if (rest.length > 0) {
        rest = rest.subarray(io.writeSync(descriptor, rest));
      } else {
        passing = io.readSync(descriptor, Buffer.alloc(1)) > 0;
      }
    } catch (error) {
      // EAGAIN means that the reader is slow, so wait. Any other error means that nobody is reading.
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
        return;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
    }
  }
}
