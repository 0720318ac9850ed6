// make bench-publish: puts the saved figures in docs/performance.md, with their data and their chart.

import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chart } from './chart.ts';
import { groups } from './groups.ts';
import { checkout } from './projects.ts';
import { type Result, readJson, savedResult } from './results.ts';
import { markdown } from './table.ts';

const docs = (extension: string) => join(checkout, `docs/performance.${extension}`);
const figures = /(?<=<!-- figures -->\n).*(?=<!-- end of figures -->)/s;
const picture = '![Build and start time against the number of tools](performance.svg)';

/** A group that was not run here keeps its published figures. */
function latestResults(): Record<string, Result> {
  const published = readJson<Record<string, Result>>(docs('json'));
  const results: Record<string, Result> = {};
  for (const { name } of groups) {
    const result = savedResult(name) ?? published?.[name];
    if (result) {
      results[name] = result;
    } else {
      console.error(`There are no figures of ${name}. To take them: make bench ARGS=${name}`);
    }
  }
  return results;
}

function machinesOf(results: Record<string, Result>): string {
  const entries = Object.entries(results);
  const machines = [...new Set(entries.map(([, { machine }]) => machine))];
  const groupsOn = (machine: string) =>
    entries.flatMap(([name, result]) => (result.machine === machine ? `\`${name}\`` : [])).join(', ');
  return machines.map((one) => (machines.length > 1 ? `${one} (${groupsOn(one)})` : one)).join('; ');
}

const results = latestResults();
const rows = Object.values(results).flatMap((result) => result.rows);
const page = readFileSync(docs('md'), 'utf8');
assert.match(page, figures, 'docs/performance.md has lost the comments around its figures');
const section = `\n${picture}\n\nMachine: ${machinesOf(results)}.\n\n${markdown(rows)}\n\n`;
writeFileSync(docs('svg'), chart(rows));
writeFileSync(docs('json'), `${JSON.stringify(results, null, 2)}\n`);
writeFileSync(
  docs('md'),
  page.replace(figures, () => section),
);
