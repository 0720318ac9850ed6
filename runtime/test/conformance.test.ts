// The official conformance suite, against a project of ordinary route files.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { promisify } from 'node:util';
import { build, repository, scratch } from './support/build.ts';
import { listen } from './support/mcp.ts';

const server = await listen(join(await build('testdata/conformance'), 'portable/mcp/conformance.mjs'));
after(() => server.close());

/** Runs a version of the suite, and gives the checks of each scenario. */
async function runSuite(alias: string, ...args: string[]): Promise<Map<string, { status: string }[]>> {
  const results = scratch();
  const suite = join(repository, 'node_modules', alias, 'dist/index.js');
  const command = [suite, 'server', '--url', server.url.href, '--output-dir', results, ...args];
  await promisify(execFile)(process.execPath, command, { cwd: results }).catch((error) =>
    assert.fail(error.stdout + error.stderr),
  );
  const checksOf = (run: string) => JSON.parse(readFileSync(join(results, run, 'checks.json'), 'utf8'));
  return new Map(
    readdirSync(results).map((run) => [run.replace(/^server-|-\d{4}-\d\d-\d\dT.*/g, ''), checksOf(run)]),
  );
}

function tally(scenarios: { status: string }[][]) {
  const checks = scenarios.flat();
  return {
    scenarios: scenarios.length,
    passed: checks.filter(({ status }) => status === 'SUCCESS').length,
    others: checks.filter(({ status }) => status !== 'SUCCESS' && status !== 'INFO'),
  };
}

// docs/tested.md publishes these counts.

test('0.1.16, the default scenarios', async () => {
  const results = await runSuite('conformance-stable');
  assert.deepEqual(tally([...results.values()]), { scenarios: 30, passed: 40, others: [] });
});

test('0.2.0-alpha.12, the scenarios that 2026-07-28 requires', async () => {
  const results = await runSuite('conformance-next', '--requirements', '2026-07-28');
  const requirements = readFileSync(
    join(repository, 'node_modules/conformance-next/requirements/2026-07-28.yaml'),
    'utf8',
  );
  const required = requirements.match(/^server:\n((?: {2}.*\n)+)/m)?.[1]?.match(/(?<=- )\S+/g) ?? [];
  const checks = required.map((name) => results.get(name) ?? assert.fail(`${name} did not run`));
  assert.deepEqual(tally(checks), { scenarios: 37, passed: 120, others: [] });
});
