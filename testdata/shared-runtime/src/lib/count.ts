import { appendFileSync, existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';

export const runs = { count: 0 };

/** Denies with an account of the run. A payload's `log` gets a line for each step; `until` is a file to wait for. */
export default async function count({ canonical, native, signal }: EventRouteProps) {
  const { log, until } = native as { log?: string; until?: string };
  const note = (line: string) => log && appendFileSync(log, `${line}\n`);
  runs.count++;
  signal.addEventListener('abort', () => note('aborted'));
  note(`ran ${canonical.provenance.runtime}`);
  while (until && !existsSync(until)) {
    await delay(10, undefined, { signal });
  }
  const { lineage, providers } = await agent();
  const account = { ...runs, pid: process.pid, runtime: canonical.provenance.runtime, lineage, ...providers };
  return { outcome: 'deny', reason: JSON.stringify(account) };
}
