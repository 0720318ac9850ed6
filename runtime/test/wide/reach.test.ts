// All that a call really does must be within the reach that the contract gives its route.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { after, describe, test } from 'node:test';
import type { Client } from '@modelcontextprotocol/client';
import { build, repository, scratch } from '../support/build.ts';
import { runHook } from '../support/hooks.ts';
import { connectStdio } from '../support/mcp.ts';
import { run } from '../support/process.ts';
import { type Accesses, Trace } from './reach/trace.ts';

const skip = spawnSync('strace', ['-V']).error && process.env.CI !== 'true' && 'strace is not installed';

// Each scratch directory has a listener.
process.setMaxListeners(0);

type Env = Record<string, string>;

/** Makes one call, in a process of its own, and fails if the call does. */
type Call = (dist: string, env: Env) => Promise<void>;

const program =
  (file: string, ...args: string[]): Call =>
  async (dist, env) => {
    const { child, exited, stderr } = run(join(dist, file), args, env);
    child.stdin.end();
    assert.equal(await exited, 0, stderr.text);
  };

const request =
  (file: string, ask: (client: Client) => Promise<object>): Call =>
  async (dist, env) => {
    const { client, close } = await connectStdio(join(dist, file), { env });
    const answer = await ask(client).finally(close);
    assert.ok(!('isError' in answer && answer.isError), JSON.stringify(answer));
  };

const tool = (file: string, name: string, input: Record<string, unknown> = {}) =>
  request(file, (client) => client.callTool({ name, arguments: input }));

const hook =
  (event: string, payload = {}): Call =>
  async (dist, env) => {
    const { code, stderr } = await runHook(join(dist, 'claude'), event, payload, env);
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' });
  };

async function traced(dist: string, call: Call, env?: Env): Promise<Trace> {
  const trace = new Trace(dist, env);
  await call(dist, trace.env);
  return trace;
}

/** Each route's reach, as accesses. */
function reachOf(dist: string): Map<string, string[]> {
  const { capabilities } = JSON.parse(readFileSync(join(dist, 'contract.json'), 'utf8'));
  return new Map(
    capabilities.map(
      ({ id, reach: { env = {}, ...powers } = {} }: { id: string; reach?: { env?: object } }) => [
        id,
        [...Object.keys(powers), ...Object.keys(env).map((name) => `env ${name}`)],
      ],
    ),
  );
}

/** What reach does not name. */
function unnamed(done: Accesses, reach: string[]): [string, string][] {
  const isNamed = (access: string) =>
    reach.includes(access) || (access.startsWith('env ') && reach.includes('env *'));
  return [...done].filter(([access]) => !isNamed(access));
}

/** Code that was not analysed can do all the rest, in this process. What a child does is not in `done`. */
function misses(done: Accesses, reach: string[]): [string, string][] {
  return reach.includes('dynamic') || reach.includes('native') ? [] : unnamed(done, reach);
}

const powersOf = (accesses: Iterable<string>) => new Set([...accesses].map((access) => access.split(' ')[0]));

describe('real runs', { skip, concurrency: 2 }, async () => {
  const own = await build('testdata/reach');
  const controlsUnder = async (env?: Env): Promise<Record<string, Trace>> => ({
    script: await traced(own, program('claude/scripts/nothing.mjs', '--json'), env),
    cli: await traced(own, program('claude/bin/reach.mjs', 'nothing'), env),
    tool: await traced(own, tool('claude/mcp/s.mjs', 'nothing'), env),
    event: await traced(own, hook('tool/before'), env),
  });
  // Durable state needs a later Node than the oldest that is supported.
  const laterNode = { REAL_PATH: `${dirname(process.execPath)}:${process.env.PATH}` };
  const [controls, laterControls] = await Promise.all([controlsUnder(), controlsUnder(laterNode)]);
  function controlOf(id: string, env?: Env): Trace {
    const all = env === laterNode ? laterControls : controls;
    return (all[id.split(':')[0] ?? ''] ?? all.tool) as Trace;
  }

  test('what a route does is seen, and is a miss if its reach lacks it', async () => {
    const done = (await traced(own, program('claude/scripts/everything.mjs'))).accesses(controlOf('script'));
    const reach = reachOf(own).get('script:everything') ?? [];
    assert.deepEqual([...done.keys()].sort(), ['dynamic', 'env NOTE', 'network', 'process', 'read', 'write']);
    assert.deepEqual(unnamed(done, reach), []);
    for (const lost of reach.filter((access) => access !== 'dynamic')) {
      const less = reach.filter((access) => access !== lost && access !== 'dynamic');
      assert.deepEqual(
        misses(done, less)
          .map(([access]) => access)
          .sort(),
        ['dynamic', lost].sort(),
      );
    }
  });

  const figures = {
    calls: 0,
    misses: 0,
    'only within dynamic or native': 0,
    'reach says more': 0,
    'loaded an addon': 0,
  };
  after(() => console.log(figures));

  function hold(dist: string, id: string, call: Call, env?: Env) {
    test(id, async (t) => {
      const done = (await traced(dist, call, env)).accesses(controlOf(id, env));
      const reach = reachOf(dist).get(id);
      assert.ok(reach, `the contract has no ${id}`);
      t.diagnostic(
        `did: ${[...done.keys()].slice(0, 12)}; unnamed: ${unnamed(done, reach)
          .slice(0, 4)
          .map(([access]) => access)}`,
      );
      const missed = misses(done, reach);
      figures.calls++;
      figures.misses += Number(missed.length > 0);
      figures['only within dynamic or native'] += Number(unnamed(done, reach).length > missed.length);
      figures['reach says more'] += Number(!powersOf(reach).isSubsetOf(powersOf(done.keys())));
      figures['loaded an addon'] += Number(done.has('native'));
      assert.deepEqual(missed, []);
    });
  }

  const curator = await build('examples/audiobook-curator');
  const [root, server] = [scratch(), 'portable/mcp/curator.mjs'];
  const chapter = join(root, 'Jane Austen/Persuasion/01.wav');
  execFileSync('node', [join(repository, 'examples/audiobook-curator/samples/make.mjs'), root]);
  const calls: Record<string, Call> = {
    'tool:curator/inspect': tool(server, 'inspect', { root }),
    'tool:curator/inventory': tool(server, 'inventory', { root }),
    'tool:curator/contents': tool(server, 'contents', {
      root,
      folder: 'Jane Austen/Persuasion',
      title: 'Persuasion',
      author: 'Jane Austen',
    }),
    'tool:curator/convert': tool(server, 'convert', { source: chapter, format: 'mp3' }),
    'resource:curator/catalog': request(server, (client) =>
      client.readResource({ uri: 'audiobook-curator://curator/catalog' }),
    ),
    'resource:curator/book': request(server, (client) =>
      client.readResource({ uri: 'audiobook://book/Persuasion' }),
    ),
    'prompt:curator/curate': request(server, (client) =>
      client.getPrompt({ name: 'curate', arguments: { goal: 'covers' } }),
    ),
    'cli:doctor': program('portable/bin/audiobook-curator.mjs', 'doctor'),
    'script:rebuild-index': program('portable/scripts/rebuild-index.mjs'),
    'script:summarize-library': program('portable/scripts/summarize-library.mjs'),
    'event:file/saved': hook('file/saved', { tool_input: { file_path: chapter } }),
  };
  for (const [id, call] of Object.entries(calls)) hold(curator, id, call, { AUDIOBOOK_LIBRARY: root });

  const proximity = await build('examples/worktree-proximity');
  hold(proximity, 'tool:coordinator/status', tool('claude/mcp/coordinator.mjs', 'status'), laterNode);
  for (const id of [...reachOf(proximity).keys()].filter((one) => one.startsWith('event:'))) {
    hold(proximity, id, hook(id.replace('event:', '')), laterNode);
  }

  for (const corpus of ['testdata/popular', 'testdata/unbundled']) {
    const dist = await build(corpus);
    for (const id of reachOf(dist).keys()) {
      hold(dist, id, program(`portable/scripts/${id.replace('script:', '')}.mjs`, '--json'));
    }
  }
});
