// Gazelle and Bazel. Their benchmarks are in Go, beside their tests, and take turns with their own floors.

import assert from 'node:assert/strict';
import { run } from '../process.ts';
import { checkout } from '../projects.ts';
import { type Figure, ms, type Row } from '../table.ts';

/** Runs a Go benchmark, and gives a way to read the metrics that it reported. */
async function goBenchmark(runs: number, name: string, ...args: string[]) {
  const flags = ['-run=^$', `-bench=^${name}$`, `-benchtime=${runs}x`, '-timeout=1h'];
  const { stdout } = await run(['go', 'test', ...flags, ...args], checkout);
  const words = stdout.split(/\s+/);
  return (unit: string) => {
    assert.ok(words.includes(unit), `${name} did not report ${unit}:\n${stdout}`);
    return Number(words[words.indexOf(unit) - 1]);
  };
}

export async function gazelleRows(_root: string, runs: number): Promise<Row[]> {
  const metric = await goBenchmark(runs, 'BenchmarkGazelle', './gazelle_ext');
  const against = { name: 'imports known', ...ms(metric('known-ms')) };
  return [
    {
      measure: 'Gazelle, 10,000 files in 500 directories',
      routec: ms(metric('routec-ms')),
      against,
      limit: 1.4,
    },
  ];
}

export async function bazelRows(_root: string, runs: number): Promise<Row[]> {
  const metric = await goBenchmark(runs, 'BenchmarkThousandRoutes', '-tags=e2e', './tools/e2e');
  const seconds = (unit: string): Figure => ({ value: metric(unit), unit: 's' });
  return [
    {
      measure: 'Bazel, cold, 1,000 routes in 20 servers',
      routec: seconds('s/cold'),
      against: { name: '1,000 copies', ...seconds('s/cold-copies') },
      limit: 1,
    },
    {
      measure: 'Bazel, one handler edited',
      routec: seconds('s/edit'),
      against: { name: 'that graph of copies', ...seconds('s/edit-copies') },
      limit: 1.5,
    },
  ];
}
