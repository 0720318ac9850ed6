// The life of a command's or a script's process: signals, a closed pipe, flushing and the exit code.

import type { Artifact } from '../artifact/artifact.ts';
import { messageOf } from '../error/error.ts';
import { instrument } from '../node/open.ts';
import { sealPlugin } from '../node/seal.ts';
import { mapStderr } from '../node/stdout.ts';
import { describeFault } from '../request/fault.ts';

export const exitCodes = { success: 0, failure: 1, usage: 2, SIGINT: 130, SIGTERM: 143 } as const;

/** How long a route may go on cleaning up after its signal aborts. A second Ctrl-C does not wait. */
const graceMs = 2000;

/** The reader has all that it wants, as `head` soon does. That is not an error. */
export function quitOnClosedPipe(quit: () => void): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') {
      throw error;
    }
    quit();
  });
}

/** What it prints as it starts, such as a library's banner, is no part of the command's output. */
async function instrumentQuietly(artifact: Artifact): Promise<void> {
  const { stdout, stderr } = process;
  const { write } = stdout;
  stdout.write = stderr.write.bind(stderr);
  try {
    await instrument(artifact);
  } finally {
    stdout.write = write;
  }
}

export async function runProcess(
  open: () => Artifact,
  work: (artifact: Artifact, signal: AbortSignal) => Promise<number>,
): Promise<void> {
  mapStderr();
  // Bound now, because data output later points process.stdout at stderr.
  const writers = [process.stdout, process.stderr].map((stream) => stream.write.bind(stream));
  const controller = new AbortController();
  const stop = (code: number) => {
    if (!controller.signal.aborted) {
      process.exitCode = code;
      controller.abort();
      setTimeout(() => process.exit(code), graceMs).unref();
    }
  };
  const fail = (problem: string) => {
    if (!controller.signal.aborted) {
      process.stderr.write(`${problem}\n`);
    }
    stop(exitCodes.failure);
  };
  quitOnClosedPipe(() => stop(exitCodes.success));
  process.once('SIGINT', () => stop(exitCodes.SIGINT));
  process.once('SIGTERM', () => stop(exitCodes.SIGTERM));
  process.on('uncaughtException', (error) => fail(describeFault(error)));
  // Node would exit with 0, as though the work were done.
  process.once('beforeExit', () => fail('The route waits for something that can no longer happen.'));

  try {
    const artifact = open();
    sealPlugin(artifact);
    const code = await instrumentQuietly(artifact)
      .then(() => work(artifact, controller.signal))
      .finally(artifact.close);
    await Promise.all(writers.map((write) => new Promise((flushed) => write('', flushed))));
    if (!controller.signal.aborted) {
      // An open socket or timer must not keep a finished command alive.
      process.exit(code || process.exitCode);
    }
  } catch (error) {
    fail(messageOf(error));
  }
}
