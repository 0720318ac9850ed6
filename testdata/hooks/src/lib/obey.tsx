import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { Agent } from '@agent-bundle/runtime';

/** A test puts these in the host's payload, under `orders`. */
interface Orders {
  value?: unknown;
  context?: string;
  /** A file that gets a line for each run, and one more if the run is cancelled. */
  log?: string;
  mishap?: keyof typeof mishaps;
}

export const runs = { count: 0 };

const mishaps = {
  throw() {
    throw new Error('the policy file\nis gone');
  },
  hang: () => new Promise(() => {}),
  exit: () => process.exit(0),
  crash: () => process.kill(process.pid, 'SIGKILL'),
  stray: () => new Promise(() => setTimeout(mishaps.throw)),
  print: () => console.log('{"decision":"approve"}'),
  spin() {
    for (;;) {}
  },
  syscall: () => execFileSync('sleep', ['5'], { stdio: 'ignore' }),
};

export default async function obey({ canonical, native, signal }: EventRouteProps) {
  const { value, context, log, mishap } = (native.orders ?? {}) as Orders;
  runs.count++;
  if (log) {
    const note = (what: string) =>
      appendFileSync(log, `${JSON.stringify({ what, pid: process.pid, canonical })}\n`);
    note('ran');
    signal.addEventListener('abort', () => note('aborted'));
  }
  if (mishap) {
    await mishaps[mishap]();
  }
  return context === undefined ? (
    value
  ) : (
    <Agent.Result value={value}>
      <Agent.Text>not for the model</Agent.Text>
      <Agent.Context>{context}</Agent.Context>
    </Agent.Result>
  );
}
