// Keeps each group's latest figures, so that groups which ran apart can be published together.

import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkout } from './projects.ts';
import type { Row } from './table.ts';

export interface Result {
  machine: string;
  runs: number;
  rows: Row[];
}

const dir = join(checkout, '.cache/bench');

export function saveResult(group: string, result: Result): void {
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, `${group}.json`), JSON.stringify(result));
}

export function savedResult(group: string): Result | undefined {
  return readJson(join(dir, `${group}.json`));
}

export function readJson<Value>(file: string): Value | undefined {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}
