// Tasks through what takes time: dead and frozen replicas, an outage, a drain, rebuilds and the conformance suite.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, type TestContext, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { build, repository, routec, scratch } from '../support/build.ts';
import { editable, startDev } from '../support/dev.ts';
import { type Listening, listen, textOf } from '../support/mcp.ts';
import { receiveOtlp } from '../support/otlp.ts';
import { type Postgres, sql, startPostgres, withoutPostgres } from '../support/postgres.ts';
import { callerAt, callerThrough, newGate } from '../support/tasks.ts';

// Each server and database has a listener that ends it.
process.setMaxListeners(0);

const run = promisify(execFile);
const dist = await build('testdata/tasks');
const fileOf = (server: string, root = dist) => join(root, `portable/mcp/${server}.mjs`);

async function replicaOn(t: TestContext, store: string, file = fileOf('jobs'), actor = 'ann') {
  const server = await listen(file, ['--drain-seconds', '3'], { ROUTEC_STORE: store });
  const caller = await callerAt(server, actor);
  t.after(() => Promise.all([caller.close(), server.close()]));
  return { ...caller, server, pid: server.child.pid };
}

describe('in PostgreSQL', { skip: withoutPostgres }, () => {
  let postgres: Postgres;
  before(async () => {
    postgres = await startPostgres();
  });
  after(() => postgres.close());

  /** One replica that runs a task of each kind, and a second that has been asked nothing. */
  async function busyPair(t: TestContext, asks = false) {
    const url = await postgres.database();
    const one = await replicaOn(t, url);
    const { gate, open } = newGate();
    const [redo, hold] = [await one.start('redo', { gate, asks }), await one.start('hold', { gate })];
    if (asks) {
      await one.answer(redo, (await one.questions(redo))[0] as string, 'Ada');
    }
    await Promise.all([one.runner(redo), one.runner(hold)]);
    return { url, one, other: await replicaOn(t, url), redo, hold, gate, open };
  }

  describe('when things stop', { concurrency: true }, () => {
    test('after kill -9, an idempotent task runs again with its answers, and another fails', async (t) => {
      const { one, other, redo, hold, gate, open } = await busyPair(t, true);
      const killedAt = Date.now();
      await one.server.close();
      await other.stderr.shows(/began/);
      t.diagnostic(`run again after ${Date.now() - killedAt} ms`);
      assert.match((await other.ended(hold)).statusMessage ?? '', /stopped responding.*not idempotent/);
      open();
      const { pid, name } = (await other.result(redo)).structuredContent;
      assert.deepEqual([pid, name], [other.pid, 'Ada']);
      assert.equal(other.stderr.text.split(`began ${gate}`).length, 2);
    });

    test('a frozen replica that wakes up changes no outcome', async (t) => {
      const { one, other, redo, hold, open } = await busyPair(t);
      one.server.child.kill('SIGSTOP');
      await other.runner(redo, one.pid);
      await other.ended(hold);
      open();
      await other.result(redo);
      one.server.child.kill('SIGCONT');
      await one.stderr.shows(/audit.+audit/s);
      await delay(1000);
      assert.equal((await one.result(redo)).structuredContent.pid, other.pid);
      assert.equal((await one.tasks.get(hold)).status, 'failed');
    });

    test('a task that has lost three replicas fails', async (t) => {
      const { url, one, other, redo } = await busyPair(t);
      await sql(url, 'UPDATE routec_tasks.tasks SET losses = 2');
      await one.server.close();
      assert.match((await other.ended(redo)).statusMessage ?? '', /was run 3 times/);
    });

    test('an outage that outlasts the heartbeats loses no task', async (t) => {
      const own = await startPostgres();
      const one = await replicaOn(t, own.url);
      const [early, late] = [newGate(), newGate()];
      const ids = [await one.start('hold', early), await one.start('hold', late)];
      await Promise.all(ids.map((id) => one.runner(id)));
      const other = await replicaOn(t, own.url);
      t.after(() => own.close());
      await own.stop('crash');
      early.open();
      await assert.rejects(one.start('hold', late), /The server cannot reach its store. Try again.$/);
      await delay(10_000);
      await own.start();
      await delay(20_000);
      late.open();
      for (const id of ids) {
        assert.equal((await other.result(id)).structuredContent.pid, one.pid);
      }
      assert.equal(textOf(await one.result(await one.start('sized', { length: 1 }))), 'x');
    });
  });

  test('a drain lets a task finish, hands on an idempotent one, and fails another', async (t) => {
    const url = await postgres.database();
    const one = await replicaOn(t, url);
    const [quick, slow] = [newGate(), newGate()];
    const ids = await Promise.all([
      one.start('hold', quick),
      one.start('redo', slow),
      one.start('hold', slow),
    ]);
    await Promise.all(ids.map((id) => one.runner(id)));
    const other = await replicaOn(t, url);
    one.server.child.kill('SIGTERM');
    await delay(1000);
    quick.open();
    assert.equal(await one.server.exited, 0);
    assert.equal((await other.result(ids[0])).structuredContent.pid, one.pid);
    assert.match((await other.tasks.get(ids[2])).statusMessage ?? '', /was shut down/);
    assert.equal(await other.runner(ids[1], one.pid), other.pid);
    assert.deepEqual(await sql(url, 'SELECT max(losses) FROM routec_tasks.tasks'), [{ max: 0 }]);
  });

  test('an expired task is gone, and one that nobody finished fails', async (t) => {
    const { url, one, redo, hold } = await busyPair(t);
    await sql(url, 'UPDATE routec_tasks.tasks SET expires = now() WHERE id = $1', [redo]);
    await sql(url, 'UPDATE routec_tasks.tasks SET deadline = now() WHERE id = $1', [hold]);
    await assert.rejects(one.tasks.get(redo), /Task not found/);
    assert.match((await one.ended(hold)).statusMessage ?? '', /No server finished/);
    await one.stderr.shows(/aborted.+aborted/s);
    assert.deepEqual(await sql(url, 'SELECT id FROM routec_tasks.tasks'), [{ id: hold }]);
  });

  test('projects and servers that share a database keep their tasks apart', async (t) => {
    const twin = editable('testdata/tasks');
    const config = readFileSync(join(twin.dir, 'agent-bundle.config.ts'), 'utf8');
    twin.write({
      'agent-bundle.config.ts': config.replace("'tasks'", "'twin'"),
      'src/mcp/suite/auth.ts': "export { default } from '../jobs/auth.ts';",
    });
    await run(routec, ['build', twin.dir]);
    const url = await postgres.database();
    const files = [
      fileOf('jobs', join(twin.dir, 'dist')),
      fileOf('suite', join(twin.dir, 'dist')),
      fileOf('jobs'),
    ];
    const [own, ...others] = await Promise.all(files.map((file) => replicaOn(t, url, file)));
    assert(own);
    const id = await own.start('hold', newGate());
    assert.equal(await own.runner(id), own.pid);
    for (const other of others) {
      await assert.rejects(other.tasks.get(id), /Task not found/);
    }
  });

  test('an actor has at most 10,000 kept tasks', async (t) => {
    const url = await postgres.database();
    const one = await replicaOn(t, url);
    await one.ended(await one.start('sized', { length: 1 }));
    const columns = 'server, owner, status, created, updated, deadline, expires';
    const table = 'routec_tasks.tasks';
    await sql(
      url,
      `INSERT INTO ${table} (id, ${columns}) SELECT n, ${columns} FROM ${table}, generate_series(2, 10000) n`,
    );
    await assert.rejects(one.start('sized', { length: 1 }), /already has 10000 tasks/);
  });

  test("a run is a span in its caller's trace, and the polling is in none", async (t) => {
    const project = editable('testdata/tasks');
    const read = (file: string) => readFileSync(join(repository, 'testdata', file), 'utf8');
    project.write({
      'src/+instrumentation.ts': read('operated/src/+instrumentation.ts'),
      'agent-bundle.config.ts': read('tasks/agent-bundle.config.ts').replace(
        'store:',
        "external: ['pg'], store:",
      ),
    });
    await run(routec, ['build', project.dir]);
    const otlp = await receiveOtlp();
    const env = { ...otlp.env, ROUTEC_STORE: await postgres.database() };
    const server = await listen(fileOf('jobs', join(project.dir, 'dist')), [], env);
    t.after(() => server.close());
    const ann = await callerAt(server);
    await ann.result(await ann.start('sized', { length: 1 }));
    await ann.close();
    server.child.kill('SIGTERM');
    await server.exited;
    const named = (name: string) => otlp.spans.find((span) => span.name === name) ?? assert.fail(name);
    assert.equal(named('task tool:jobs/sized').parentSpanId, named('tools/call sized').spanId);
    const polls = otlp.spans.filter((span) => !span.parentSpanId && JSON.stringify(span).includes('__queue'));
    assert.deepEqual(polls, []);
  });

  eitherStore(() => postgres.database());
});

describe('in memory', () => eitherStore(async () => 'local'));

/** Those of the suite's scenarios that need no tool which refuses a client without tasks. */
const scenarios = [
  'lifecycle',
  'capability-negotiation',
  'wire-fields',
  'request-state-removal',
  'mrtr-input',
  'request-headers',
  'dispatch-and-envelope',
];

function eitherStore(newStore: () => Promise<string>): void {
  test('an actor has at most 100 unfinished tasks, however fast it asks', async (t) => {
    const busy = await replicaOn(t, await newStore());
    const { gate, open } = newGate();
    const tries = await Promise.allSettled(Array.from({ length: 103 }, () => busy.start('hold', { gate })));
    const ids = tries.flatMap((one) => (one.status === 'fulfilled' ? [one.value] : []));
    assert.equal(ids.length, 100);
    await assert.rejects(busy.start('hold', { gate }), /already has 100 unfinished tasks/);
    const bob = await callerAt(busy.server, 'bob');
    assert.equal(textOf(await bob.result(await bob.start('sized', { length: 1 }))), 'x');
    await bob.close();
    await busy.tasks.cancel(ids.pop() as string);
    ids.push(await busy.start('hold', { gate }));
    open();
    for (const id of ids) {
      assert.equal((await busy.result(id)).isError, undefined);
    }
  });

  test('the conformance suite', async (t) => {
    const { server } = await replicaOn(t, await newStore(), fileOf('suite'));
    const suite = join(repository, 'node_modules/conformance-next/dist/index.js');
    for (const name of scenarios) {
      const args = [suite, 'server', '--url', server.url.href, '--scenario', `tasks-${name}`, '--force'];
      const { stdout } = await run(process.execPath, args, { cwd: scratch() }).catch((error) => error);
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/);
    }
  });
}

test('under routec dev, a task outlives a rebuild on both transports', async (t) => {
  const project = editable('testdata/tasks');
  const dev = await startDev(project);
  const http = await callerAt({ url: dev.server('jobs') } as Listening);
  const stdio = await callerThrough(async ({ extensions }) => {
    const client = new Client(
      { name: 'test', version: '1' },
      { extensions, versionNegotiation: { mode: 'auto' } },
    );
    const args = ['dev', '--stdio', 'jobs', project.dir];
    await client.connect(
      new StdioClientTransport({ command: routec, args, env: project.env, stderr: 'ignore' }),
    );
    return { client, stderr: dev.stderr, close: () => client.close() };
  });
  t.after(() => Promise.all([http.close(), stdio.close(), dev.stop()]));
  const { gate, open } = newGate();
  const started = await Promise.all(
    [http, stdio].map(async (caller) => {
      const id = await caller.start('hold', { gate });
      return { caller, id, pid: await caller.runner(id) };
    }),
  );
  project.write({ 'src/mcp/jobs/tools/added.ts': "export default () => 'added';" });
  for (const { caller } of started) {
    while (!(await caller.client.listTools()).tools.some(({ name }) => name === 'added')) {
      await delay(100);
    }
  }
  open();
  for (const { caller, id, pid } of started) {
    assert.equal((await caller.result(id)).structuredContent.pid, pid);
  }
});

test('routec call waits for a task, and shows its progress', async () => {
  const { gate, open } = newGate();
  open();
  const args = ['call', 'jobs/hold', JSON.stringify({ gate, note: 'called' }), '--out', dist];
  const { stdout, stderr } = await run(routec, args);
  assert.match(stdout, /called/);
  assert.match(stderr, /Waiting in/);
});

test('a route test can call a tool, or take its task', async () => {
  const { stdout } = await run(routec, ['test', join(repository, 'testdata/tasks')]);
  assert.match(stdout, /pass 2\n.*fail 0\n/);
  await run(routec, ['check', join(repository, 'testdata/tasks')]);
});
