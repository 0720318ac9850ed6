// Gives a command the parts of a process that it takes for its own: stdout, stderr, the console and the
// exit. They are diverted by async context, so the test runner and other commands keep theirs.

import { AsyncLocalStorage } from 'node:async_hooks';
import { Console } from 'node:console';
import { Writable } from 'node:stream';
import type { CommandResult } from 'agent-bundle/test';
import type { Streams } from '../terminal/streams.ts';

interface Command {
  stdout: Writable;
  readonly stderr: Writable;
  exitCode?: number;
  exit(code: number): void;
}

const commands = new AsyncLocalStorage<Command>();
const consoleMethods = ['log', 'info', 'debug', 'warn', 'error', 'dir', 'table', 'trace'] as const;

// A test's bundle uses this in place of `process.exitCode`, because the test runner may set the real one at
// any time.
Object.defineProperty(process, 'routecExitCode', {
  configurable: true,
  get: () => Reflect.get(commands.getStore() ?? process, 'exitCode'),
  set: (code) => void Reflect.set(commands.getStore() ?? process, 'exitCode', code),
});

let running = 0;
let restorers: (() => void)[] = [];

export async function capture(
  cancel: AbortSignal | undefined,
  work: (streams: Streams, signal: AbortSignal) => Promise<number>,
): Promise<CommandResult> {
  const [stdout, stderr] = [new Recording(), new Recording()];
  const exited = new AbortController();
  const command: Command = {
    stdout,
    stderr,
    exit(code) {
      stdout.stop();
      stderr.stop();
      exited.abort(code);
    },
  };
  const claim = () => {
    command.stdout = stderr;
    return stdout;
  };
  const signal = cancel ? AbortSignal.any([cancel, exited.signal]) : exited.signal;
  if (running++ === 0) {
    restorers = divertProcess();
  }
  try {
    const code = await commands.run(command, () => work({ stdout, stderr, claim }, signal));
    const exitCode = exited.signal.aborted ? exited.signal.reason : code || Number(command.exitCode ?? 0);
    return { exitCode, stdout: stdout.text(), stderr: stderr.text() };
  } finally {
    if (--running === 0) {
      for (const restore of restorers) {
        restore();
      }
    }
  }
}

class Recording extends Writable {
  readonly #chunks: Buffer[] = [];
  #stopped = false;

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    if (!this.#stopped) {
      this.#chunks.push(chunk);
    }
    done();
  }

  stop(): void {
    this.#stopped = true;
  }

  text(): string {
    return Buffer.concat(this.#chunks).toString();
  }
}

function divertProcess(): (() => void)[] {
  return [
    divert(process.stdout, 'write', ({ stdout }, args) => Reflect.apply(stdout.write, stdout, args)),
    divert(process.stderr, 'write', ({ stderr }, args) => Reflect.apply(stderr.write, stderr, args)),
    divert(process, 'exit', ({ exit, exitCode }, [code]) => {
      exit(Number(code ?? exitCode ?? 0));
      throw new Error('process.exit() ended the command.');
    }),
    // Some runners bring a console that does not write to process.stdout.
    ...consoleMethods.map((name) =>
      divert(console, name, ({ stdout, stderr }, args) =>
        Reflect.apply(new Console(stdout, stderr)[name], undefined, args),
      ),
    ),
  ];
}

/** Replaces a method for calls that come from a command, and gives the way to put it back. */
function divert(owner: object, name: string, instead: (command: Command, args: unknown[]) => unknown) {
  const original = Reflect.get(owner, name);
  Reflect.set(owner, name, (...args: unknown[]) => {
    const command = commands.getStore();
    return command ? instead(command, args) : Reflect.apply(original, owner, args);
  });
  return () => void Reflect.set(owner, name, original);
}
