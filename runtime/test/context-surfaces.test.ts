// The request context in a built artifact.

import assert from 'node:assert/strict';
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { build, repository, routec } from './support/build.ts';
import { launch, newDirectory, worktrees } from './support/context.ts';
import { type ConnectOptions, connectStdio, textOf } from './support/mcp.ts';

const root = join(await build('testdata/context'), 'claude');
const bin = join(root, 'bin/context.mjs');
const { main, linked } = worktrees();
const newState = () => ({ ROUTEC_STATE_DIR: newDirectory() });

function serve(options: ConnectOptions) {
  return connectStdio(join(root, 'mcp/main.mjs'), { node: process.execPath, cwd: root, ...options });
}

async function hook(name: string, env: Record<string, string>, fields: object, node?: string) {
  const payload = { session_id: 's1', tool_name: 'Bash', tool_input: {}, tool_use_id: 't1', ...fields };
  const { stdout, stderr } = await launch(join(root, `hooks/${name}.mjs`), [], {
    env,
    cwd: root,
    payload,
    node,
  });
  return { stdout, stderr, context: stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext };
}

test('every surface gives providers the same view', async (t) => {
  const env = newState();
  await launch(bin, ['add'], { env, cwd: main });
  const printed = async (file: string, ...args: string[]) => {
    const { stdout } = await launch(file, [...args, '--ndjson'], { env, cwd: main });
    const { value, root } = JSON.parse(stdout).document;
    return value ? JSON.stringify(value) : root.children[0].text;
  };
  const after = async () => (await hook('tool-after', env, { cwd: main })).context;
  const alone = await after();
  const { client, close } = await serve({ env: { ...env, CLAUDE_PROJECT_DIR: main }, name: 'claude-code' });
  t.after(close);
  // A hook runs alone until the server listens, and when a loaded machine makes the server slow.
  const shared = async () => {
    const { pid } = JSON.parse(textOf(await client.callTool({ name: 'plain' })));
    for (let tries = 0; tries < 20; tries++) {
      const context = await after();
      if (JSON.parse(context).pid === pid) {
        return context;
      }
    }
    assert.fail('the server took no event');
  };
  const surfaces = {
    'plain tool': async () => textOf(await client.callTool({ name: 'plain' })),
    'rendered tool': async () => textOf(await client.callTool({ name: 'shown' })),
    resource: async () => (await client.readResource({ uri: 'context://main/plain' })).contents[0].text,
    prompt: async () => (await client.getPrompt({ name: 'rendered' })).messages[0].content.text,
    'plain command': () => printed(bin, 'plain'),
    'rendered command': () => printed(bin, 'rendered'),
    'tool as a command': () => printed(bin, 'shown'),
    'plain script': () => printed(join(root, 'scripts/plain.mjs')),
    'rendered script': () => printed(join(root, 'scripts/rendered.mjs')),
    'standalone event': () => alone,
    'event in the shared runtime': shared,
  };
  for (const [name, run] of Object.entries(surfaces)) {
    await t.test(name, async () => {
      const { view, identity } = JSON.parse(await run());
      assert.deepEqual(view, {
        keys: [
          ['host', 'invocation', 'lineage', 'notices', 'plugin', 'session', 'signal', 'state', 'workspace'],
          ['lifetime', 'read'],
          ['inbox', 'published'],
        ],
        frozen: true,
        agent: 'outside-invocation',
        identity,
        lifetime: 'workspace-durable',
        snapshot: { revision: 1, state: { count: 1 } },
        inbox: ['added'],
      });
      assert.deepEqual(identity.workspace.value, { root: main });
      assert.deepEqual(identity.plugin.value, { root, stateRoot: join(env.ROUTEC_STATE_DIR, 'context') });
    });
  }
});

test("one process keeps each request's state in that request's workspace, and one pool for all", async () => {
  const env = newState();
  const elsewhere = newDirectory();
  mkdirSync(join(linked, 'deep'));
  await launch(bin, ['add'], { env, cwd: main });
  await launch(bin, ['add'], { env, cwd: join(linked, 'deep') });
  await launch(bin, ['add'], { env, cwd: elsewhere });
  const { client, stderr, close } = await serve({ env, cwd: main });
  const { view } = JSON.parse(textOf(await client.callTool({ name: 'plain' })));
  assert.equal(view.identity.workspace.state, 'unavailable');
  assert.equal(view.snapshot.revision, 0, "the server's own directory is not its caller's");
  await stderr.shows(/this call's workspace is unknown .*tools and hooks use different state files/);
  const counts = [];
  for (const cwd of [main, linked, elsewhere, newDirectory()]) {
    counts.push(JSON.parse((await hook('tool-after', env, { cwd })).context).view.snapshot.state.count);
  }
  assert.deepEqual(counts, [2, 2, 1, 0]);
  assert.equal(readdirSync(join(env.ROUTEC_STATE_DIR, 'context/state')).length, 2, 'a read creates nothing');
  await close();
  // One use is the tool's. On a loaded machine, a hook may give up on the runtime and run alone.
  await stderr.shows(/the pool closes after [2-5] uses/);
  assert.equal(stderr.text.match(/the pool opens/g)?.length, 1);
});

test("a client's first root is its workspace, until it says that its roots changed", async (t) => {
  const { client, close } = await serve({ env: newState(), capabilities: { roots: { listChanged: true } } });
  t.after(close);
  const directories = [main, linked];
  client.setRequestHandler('roots/list', () => ({
    roots: [{ uri: pathToFileURL(directories.shift()).href }],
  }));
  const workspace = async () =>
    JSON.parse(textOf(await client.callTool({ name: 'plain' }))).identity.workspace;
  assert.deepEqual(await workspace(), { state: 'available', value: { root: main }, source: 'roots' });
  assert.equal((await workspace()).value.root, main);
  await client.sendRootsListChanged();
  assert.equal((await workspace()).value.root, linked);
});

test('a guard that lists no providers neither runs nor holds them', async () => {
  const { stdout, stderr } = await hook('tool-before', newState(), { cwd: main });
  assert.match(stdout, /guarded/);
  assert.equal(stderr, '');
  assert.doesNotMatch(readFileSync(join(root, 'hooks/tool-before.mjs'), 'utf8'), /provider:pool/);
  assert.match(readFileSync(join(root, 'hooks/tool-after.mjs'), 'utf8'), /provider:pool/);
});

test('of processes that race for a notice, some with one event and some with their own, one gets it', async () => {
  const env = newState();
  await launch(bin, ['add'], { env, cwd: main });
  const prompts = ['same', 'same', 'same', 'second', 'third'];
  const answers = await Promise.all(
    prompts.map((prompt) => hook('prompt-submit', env, { cwd: main, prompt })),
  );
  assert.deepEqual(answers.map(({ stderr }) => stderr).join(''), '');
  assert.equal(answers.filter(({ stdout }) => stdout.includes('delivered')).length, 1);
});

test('without node:sqlite, state names the Node that it needs, and other routes work', async (t) => {
  const env: Record<string, string> = newState();
  await launch(bin, ['add'], { env, cwd: main });
  if (execFileSync('node', ['-p', "Boolean(process.getBuiltinModule?.('node:sqlite'))"]).includes('true')) {
    env.NODE_OPTIONS = '--no-experimental-sqlite';
  }
  const { client, close } = await serve({ env, node: 'node' });
  t.after(close);
  assert.match(textOf(await client.callTool({ name: 'add' })), /needs Node 22\.13 or later/);
  assert.deepEqual((await client.callTool({ name: 'stateless' })).structuredContent, {
    providers: ['pool'],
    uses: 1,
  });
  assert.match((await hook('tool-before', env, { cwd: main }, 'node')).stdout, /guarded/);
});

test("the types keep a provider from writing, and know the state's events", async () => {
  await promisify(execFile)(routec, ['check', join(repository, 'testdata/context')]);
});
