// Keeps routes and their children off descriptors 0 and 1 where those carry a protocol. Node has no dup2,
// so the functions that name a descriptor are wrapped. Native code and worker threads go round them.

import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { devNull } from 'node:os';

type Arguments = unknown[];

const stdoutPaths = new Set<unknown>(['/dev/stdout', '/dev/fd/1', '/proc/self/fd/1']);

/** From here on, what is written to descriptor 1 goes to stderr, and a child inherits an empty stdin. */
export function divertDescriptors(): void {
  const writers = ['write', 'writev', 'writeFile', 'appendFile'].flatMap((name) => [name, `${name}Sync`]);
  wrap(fs, writers, (args) => (args[0] === 1 || stdoutPaths.has(args[0]) ? args.with(0, 2) : args));
  // A stream closes its descriptor when it ends. Descriptor 1 must stay open, so close a new one on /dev/null
  // instead.
  wrap(fs, ['close', 'closeSync'], (args) =>
    args[0] === 1 ? args.with(0, fs.openSync(devNull, 'r')) : args,
  );
  wrap(fs, ['open', 'openSync'], openingStderr);
  wrap(fs.promises, ['open'], openingStderr);
  wrap(fs.promises, ['writeFile', 'appendFile'], (args) =>
    stdoutPaths.has(args[0]) ? ['/dev/stderr', args[1], { ...optionsOf(args[2]), flag: 'a' }] : args,
  );
  // Every asynchronous child starts here, `fork` with its default already filled in.
  wrap(childProcess.ChildProcess.prototype, ['spawn'], (args) => args.map(withOwnStdio));
  wrap(childProcess, ['spawnSync', 'execSync', 'execFileSync'], (args) => args.map(withOwnStdio));
  syncBuiltinESMExports();
}

function wrap(owner: object, names: string[], change: (args: Arguments) => Arguments): void {
  for (const name of names) {
    // A proxy keeps the function's own properties, which `util.promisify` reads.
    const wrapped = new Proxy(Reflect.get(owner, name), {
      apply: (original, self, args) => Reflect.apply(original, self, change(args)),
    });
    Reflect.set(owner, name, wrapped);
  }
}

/** It appends, because stderr may be a log file. */
function openingStderr(args: Arguments): Arguments {
  const [path, flags, ...rest] = args;
  return stdoutPaths.has(path) && typeof flags !== 'function' ? ['/dev/stderr', 'a', ...rest] : args;
}

function optionsOf(options: unknown): object | undefined {
  return typeof options === 'string' ? { encoding: options } : (options as object | undefined);
}

function withOwnStdio(argument: unknown): unknown {
  const stdio = (argument as { stdio?: unknown } | null | undefined)?.stdio;
  const entries = stdio === 'inherit' ? [0, 1, 2] : stdio;
  return Array.isArray(entries) ? { ...(argument as object), stdio: entries.map(divertedEntry) } : argument;
}

function divertedEntry(entry: unknown, index: number): unknown {
  const descriptor = entry === 'inherit' ? index : ((entry as { fd?: number } | null)?.fd ?? entry);
  if (descriptor === 0) {
    return 'ignore';
  }
  return descriptor === 1 ? 2 : entry;
}
