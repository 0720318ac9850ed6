// make bench: measures routec against its peers and floors, prints the table, and saves it for publish.ts.

import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { groups } from './groups.ts';
import { run } from './process.ts';
import { saveResult } from './results.ts';
import { markdown, type Row } from './table.ts';

const usage = `Usage: make bench ARGS='[GROUP...] [--runs N] [--keep]'
  GROUP   ${groups.map(({ name }) => name).join(', ')} (default: all)
  --runs  how many recorded runs each contender gets (default: each group's own)
  --keep  leave the generated projects, to profile them`;

function readArguments() {
  const options = { runs: { type: 'string' }, keep: { type: 'boolean' } } as const;
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !groups.some((group) => group.name === name));
    if (unknown !== undefined) {
      throw new Error(`There is no group "${unknown}".`);
    }
    if (values.runs !== undefined && !/^[1-9]\d*$/.test(values.runs)) {
      throw new Error('--runs takes a whole number above 0.');
    }
    return {
      ...values,
      chosen: groups.filter(({ name }) => !positionals.length || positionals.includes(name)),
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

async function describeMachine(): Promise<string> {
  const node = (await run(['node', '--version'])).stdout.trim();
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${cpus()[0]?.model}, ${availableParallelism()} cores, ${memory}, Node ${node}`;
}

const { chosen, runs, keep } = readArguments();
const machine = await describeMachine();
const load = loadavg()[0]?.toFixed(2);
const root = mkdtempSync(join(tmpdir(), 'routec-bench-'));
const rows: Row[] = [];
process.once('SIGINT', () => process.exit(130));
// What was measured is printed even when a later group fails.
process.once('exit', () => {
  console.log(`${markdown(rows)}\n\n${machine}, load average ${load} at the start.`);
  if (keep) {
    console.error(`The projects are in ${root}`);
  } else {
    rmSync(root, { recursive: true });
  }
});
for (const group of chosen) {
  const count = Number(runs ?? group.runs);
  console.error(`Measuring ${group.name} (runs: ${count})`);
  const measured = await group.measure(root, count);
  rows.push(...measured);
  saveResult(group.name, { machine, runs: count, rows: measured });
}
