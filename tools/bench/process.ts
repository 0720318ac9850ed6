// Starts the programs that are measured, all in one environment.

import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';

export type Command = readonly [program: string, ...args: string[]];

export interface Finished {
  ms: number;
  stdout: string;
  stderr: string;
}

// Extra certificates add tens of milliseconds to every start of Node, which would flatter every ratio.
const { NODE_EXTRA_CA_CERTS: _certificates, NODE_OPTIONS: _options, ...inherited } = process.env;
/** Each project has its own build cache, in its directory. */
export const cacheDir = '.routec-cache';
const env = { ...inherited, XMCP_TELEMETRY_DISABLED: 'true', ROUTEC_CACHE_DIR: cacheDir };

const running = new Set<ChildProcessWithoutNullStreams>();

// A failed check must not leave servers and watchers behind.
process.once('exit', () => {
  for (const child of running) {
    child.kill();
  }
});

export function launch([program, ...args]: Command, cwd?: string): ChildProcessWithoutNullStreams {
  const child = spawn(program, args, { cwd, env });
  running.add(child);
  child.once('exit', () => running.delete(child));
  return child;
}

/** Runs a command that must succeed, and times it from spawn to exit. */
export async function run(command: Command, cwd?: string, input = ''): Promise<Finished> {
  const start = performance.now();
  const child = launch(command, cwd);
  child.stdin.end(input || undefined);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'exit'),
  ]);
  if (code !== 0) {
    throw new Error(`${command.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
  }
  return { ms: performance.now() - start, stdout, stderr };
}

/** Like `run`, with the peak resident memory that GNU time reports. */
export async function runWithPeak(command: Command, cwd: string): Promise<{ ms: number; mib: number }> {
  const { ms, stderr } = await run(['time', '--format=%M', ...command], cwd);
  return { ms, mib: Number(stderr.trimEnd().split('\n').at(-1)) / 1024 };
}

/** The peak resident memory of a running process. */
export function peakMiB({ pid }: ChildProcessWithoutNullStreams): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}

export async function stop(child: ChildProcessWithoutNullStreams): Promise<void> {
  if (child.exitCode === null && child.signalCode === null) {
    child.kill();
    await once(child, 'exit');
  }
}

/** The floor of everything that starts Node. */
export async function bareNode(): Promise<number> {
  return (await run(['node', '-e', '0'])).ms;
}
