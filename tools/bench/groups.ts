// The groups of the benchmark, in the order of the table.

import { bazelRows, gazelleRows } from './rows/bazel.ts';
import { buildRows, scaleRows } from './rows/build.ts';
import { devRows } from './rows/dev.ts';
import { hookRows } from './rows/hooks.ts';
import { httpRows } from './rows/http.ts';
import { callRows, startRows } from './rows/serve.ts';
import type { Row } from './table.ts';

interface Group {
  name: string;
  runs: number;
  measure(root: string, runs: number): Promise<Row[]>;
}

export const groups: Group[] = [
  { name: 'build', runs: 7, measure: buildRows },
  { name: 'scale', runs: 3, measure: scaleRows },
  { name: 'dev', runs: 9, measure: devRows },
  { name: 'start', runs: 15, measure: startRows },
  { name: 'call', runs: 61, measure: callRows },
  { name: 'http', runs: 5, measure: httpRows },
  { name: 'hook', runs: 31, measure: hookRows },
  { name: 'gazelle', runs: 5, measure: gazelleRows },
  { name: 'bazel', runs: 5, measure: bazelRows },
];
