// Runs a built file under the `node` on PATH, and waits for what it prints.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';

/** Polls until `probe` gives something truthy. */
export async function eventually<T>(probe: () => T, describe: () => string = () => String(probe)) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await delay(10)) {
    const found = probe();
    if (found) {
      return found;
    }
  }
  throw new Error(`gave up waiting for ${describe()}`);
}

/** All that a stream has given so far. */
export class Output {
  text = '';

  constructor(stream: Readable) {
    stream.setEncoding('utf8').on('data', (chunk) => {
      this.text += chunk;
    });
  }

  /** Waits until the text matches. */
  shows(pattern: RegExp): Promise<RegExpMatchArray> {
    return eventually(
      () => this.text.match(pattern),
      () => `${pattern} in:\n${this.text.slice(-4000)}`,
    );
  }
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  stdout: Output;
  stderr: Output;
  /** The exit code, once the process has ended and its output is read. */
  exited: Promise<number | null>;
}

export function run(file: string, args: string[] = [], env: Record<string, string> = {}): Running {
  const child = spawn('node', [file, ...args], { cwd: tmpdir(), env: { PATH: process.env.PATH, ...env } });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const exited = once(child, 'close').then(([code]) => {
    process.off('exit', kill);
    return code as number | null;
  });
  return { child, stdout: new Output(child.stdout), stderr: new Output(child.stderr), exited };
}
