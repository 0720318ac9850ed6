// The test harness, beside the artifact that it stands for. testdata/harness holds the tests of its API.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import type * as Harness from 'agent-bundle/test';
import { build, repository, routec, scratch } from './support/build.ts';
import { launch } from './support/context.ts';
import { connectStdio, textOf } from './support/mcp.ts';

const run = promisify(execFile);

async function harnessOf(project: string): Promise<typeof Harness> {
  const out = scratch();
  await run(routec, ['test', join(repository, project), '--harness', out]);
  return import(pathToFileURL(join(out, 'harness/index.mjs')).href);
}

test("a project's route tests pass, and their types hold", async () => {
  const project = join(repository, 'testdata/harness');
  const [{ stdout }] = await Promise.all([run(routec, ['test', project]), run(routec, ['check', project])]);
  assert.match(stdout, /pass [1-9]\d+\n.*fail 0\n/);
});

test('providers see the same view in the harness as in the artifact, on every surface', async (t) => {
  const [dist, { createHarness }] = await Promise.all([
    build('testdata/context'),
    harnessOf('testdata/context'),
  ]);
  const cwd = scratch();
  process.chdir(cwd);
  const env = { ROUTEC_STATE_DIR: scratch() };
  const native = { session_id: 's1', cwd, tool_name: 'Bash', tool_input: {}, tool_use_id: 't1' };
  const built = (file: string, ...args: string[]) =>
    launch(join(dist, 'claude', file), args, { env, cwd, payload: native });
  const server = await connectStdio(join(dist, 'claude/mcp/main.mjs'), {
    node: process.execPath,
    env: { ...env, CLAUDE_PROJECT_DIR: cwd },
    name: 'claude-code',
  });
  t.after(server.close);
  const harness = createHarness({ target: 'claude' });
  t.after(harness.close);
  const client = await harness.openMcpClient('main');
  await Promise.all([built('bin/context.mjs', 'add'), harness.invokeCli(['add'])]);

  type Client = typeof client;
  const tool = (name: string) => async (to: Client) => textOf(await to.callTool({ name }));
  const overMcp = (ask: (to: Client) => Promise<string>) => [() => ask(server.client), () => ask(client)];
  const printed = ({ stdout }: { stdout: string }) => stdout.replace(/^```.*$/gm, '');
  const command = (name: string) => [
    () => built('bin/context.mjs', name).then(printed),
    () => harness.invokeCli([name]).then(printed),
  ];
  const script = (name: string) => [
    () => built(`scripts/${name}.mjs`).then(printed),
    () => harness.runScript(`script:${name}`).then(printed),
  ];
  const rendered = (id: string) => async () => printed({ stdout: (await harness.renderRoute(id)).text });
  const surfaces = {
    'plain tool': overMcp(tool('plain')),
    'rendered tool': overMcp(tool('shown')),
    resource: overMcp(
      async (to) => (await to.readResource({ uri: 'context://main/plain' })).contents[0].text,
    ),
    prompt: overMcp(async (to) => (await to.getPrompt({ name: 'rendered' })).messages[0].content.text),
    'tool by id': [() => tool('plain')(server.client), rendered('tool:main/plain')],
    'command by id': [command('plain')[0], rendered('cli:plain')],
    'plain command': command('plain'),
    'rendered command': command('rendered'),
    'tool as a command': command('shown'),
    'plain script': script('plain'),
    'rendered script': script('rendered'),
    event: [
      async () =>
        JSON.parse((await built('hooks/tool-after.mjs')).stdout).hookSpecificOutput.additionalContext,
      async () =>
        (await harness.simulateEvent('event:tool/after', { native })).output.hookSpecificOutput
          .additionalContext,
    ],
  };
  for (const [name, sides] of Object.entries(surfaces)) {
    await t.test(name, async () => {
      const [inArtifact, inHarness] = await Promise.all(sides.map(async (side) => viewIn(await side())));
      assert.deepEqual(inHarness, inArtifact);
      assert.deepEqual(
        [inHarness.snapshot, inHarness.inbox],
        [{ revision: 1, state: { count: 1 } }, ['added']],
      );
    });
  }
});

/** The two are installed in different directories, and nothing else may differ. */
function viewIn(report: string) {
  const { view } = JSON.parse(report);
  view.identity.plugin.value = Object.keys(view.identity.plugin.value);
  return view;
}

test('an App is served as it is built, with the contract that its page enforces', async () => {
  const [dist, { openMcpClient }] = await Promise.all([build('testdata/apps'), harnessOf('testdata/apps')]);
  const client = await openMcpClient('desk', { target: 'portable' });
  const { contents } = await client.readResource({ uri: 'ui://desk/board.html' });
  await client.close();
  assert.equal(contents[0].text, readFileSync(join(dist, 'portable/apps/desk/board.html'), 'utf8'));
});

test('the harness runs under Rstest', async () => {
  const cwd = join(repository, 'testdata/rstest');
  const env = { ...process.env, ROUTEC: routec, NO_COLOR: '1' };
  const { stdout } = await run(process.execPath, ['node_modules/.bin/rstest', '--reporter=default'], {
    cwd,
    env,
  });
  assert.match(stdout, /Tests 1 passed/);
});
