// Tasks under the official client. One suite runs against both stores. wide/tasks.test.ts has what is slow.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { MemoryStore } from '../src/mcp/tasks/memory.ts';
import { build } from './support/build.ts';
import { post } from './support/http.ts';
import { connectHttp, connectStdio, eras, type Listening, listen, textOf } from './support/mcp.ts';
import { envelope, request } from './support/messages.ts';
import { type Postgres, sql, startPostgres, withoutPostgres } from './support/postgres.ts';
import { eventually } from './support/process.ts';
import { callerAt, callerThrough, headersOf, newGate } from './support/tasks.ts';

const dist = await build('testdata/tasks');
const jobs = join(dist, 'portable/mcp/jobs.mjs');

type Caller = Awaited<ReturnType<typeof callerAt>>;

/** Tasks are started on the first server, and followed on the last. */
function suite(startServers: () => Promise<Listening[]>): void {
  let servers: Listening[];
  let first: Listening;
  let last: Listening;
  let ann: Caller;
  let annLater: Caller;
  const logged = (text: string) => eventually(() => log().includes(text), log);
  const log = () => servers.map(({ stderr }) => stderr.text).join('');

  before(async () => {
    servers = await startServers();
    [first, last] = [servers[0], servers.at(-1)] as [Listening, Listening];
    [ann, annLater] = await Promise.all([callerAt(first), callerAt(last)]);
  });
  after(() => Promise.all([ann, annLater, ...servers].map((one) => one.close())));

  test('a task reports progress, outlives its connection, and has no token', async () => {
    const { gate, open } = newGate();
    const leaving = await callerAt(first);
    const note = "nul \u0000, quote ' and 😀";
    const id = await leaving.start('hold', { gate, note });
    await leaving.close();
    const pid = await annLater.runner(id);
    const { status, statusMessage, ttlMs } = await annLater.tasks.get(id);
    assert.deepEqual([status, statusMessage, ttlMs], ['working', `Waiting in ${pid} (1/2)`, 25 * 3600_000]);
    open();
    const actor = { id: 'ann', scopes: [], team: 'blue', session: {} };
    assert.deepEqual((await annLater.result(id)).structuredContent, { pid, note, actor });
  });

  for (const era of eras) {
    test(`a client of ${era} that takes no tasks gets an ordinary call`, async () => {
      const { client, close } = await connectHttp(first, { era, headers: headersOf('ann') });
      assert.equal(textOf(await client.callTool({ name: 'sized', arguments: { length: 3 } })), 'xxx');
      await close();
    });
  }

  test("another actor's task looks like one that does not exist", async () => {
    const { gate, open } = newGate();
    const id = await ann.start('hold', { gate });
    const bob = await callerAt(last, 'bob');
    for (const taskId of [id, crypto.randomUUID(), "no'uuid"]) {
      const notFound = { code: -32602, message: /Task not found$/ };
      await assert.rejects(bob.tasks.get(taskId), notFound);
      await assert.rejects(bob.answer(taskId, 'first', 'Bob'), notFound);
      await assert.rejects(bob.tasks.cancel(taskId), notFound);
    }
    open();
    assert.equal((await ann.result(id)).isError, undefined);
    await bob.close();
  });

  test('cancelling aborts the route, and does nothing to a task that has ended', async () => {
    const { gate } = newGate();
    const id = await ann.start('hold', { gate });
    const pid = await ann.runner(id);
    await (pid === first.child.pid ? annLater : ann).tasks.cancel(id);
    await logged(`aborted ${gate}`);
    await logged('audit tool:jobs/hold ann cancelled');
    assert.equal((await ann.tasks.get(id)).status, 'cancelled');

    const done = await ann.start('sized', { length: 1 });
    await ann.ended(done);
    await annLater.tasks.cancel(done);
    assert.equal(textOf(await ann.result(done)), 'x');
  });

  test('a task waits where it asks, and asks again after an answer that does not fit', async () => {
    const id = await ann.start('ask');
    assert.deepEqual(await annLater.questions(id), ['first', 'second']);
    await assert.rejects(annLater.tasks.update(id, { first: { action: 'shrug' } as never }), {
      code: -32602,
    });
    await annLater.answer(id, 'first', 'Ada');
    await annLater.answer(id, 'first', 'Ignored');
    assert.deepEqual(await ann.questions(id), ['second']);
    await ann.answer(id, 'second', 'B');
    assert.deepEqual(await ann.questions(id), ['second-2']);
    await ann.tasks.update(id, { 'second-2': { action: 'decline' } });
    assert.deepEqual(await ann.questions(id), ['first-2']);
    await annLater.answer(id, 'first-2', 'Cy');
    assert.equal(textOf(await ann.result(id)), 'Ada nobody Cy');
    assert.equal(log().match(/began to ask/g)?.length, 1);
  });

  test('a task that waits for an answer can be cancelled', async () => {
    const { gate } = newGate();
    const id = await ann.start('hold', { gate, asks: true });
    await ann.questions(id);
    await annLater.tasks.cancel(id);
    await logged(`aborted ${gate}`);
    assert.equal((await ann.tasks.get(id)).status, 'cancelled');
  });

  test('a client that cannot answer is not asked', async () => {
    const mute = await callerAt(first, 'ann', { capabilities: {} });
    const result = await mute.result(await mute.start('hold', { ...newGate(), asks: true }));
    assert.match(textOf(result), /does not support elicitation/);
    await mute.close();
  });

  for (const [name, input, message] of [
    ['sized', { length: 'long' }, /Invalid arguments/],
    ['sized', { length: -1 }, /Invalid count value/],
    ['hidden', {}, /not available/],
    ['late', { gate: newGate().gate }, /did not finish within 100 ms/],
  ] as const) {
    test(`a task completes with the error ${message}`, async () => {
      const result = await annLater.result(await ann.start(name, input));
      assert.equal(result.isError, true);
      assert.match(textOf(result), message);
    });
  }

  test('a result that is too large to keep fails the task', async () => {
    const task = await ann.ended(await ann.start('sized', { length: 9 * 1024 * 1024 }));
    assert.equal(task.status, 'failed');
    assert.match(task.statusMessage ?? '', /larger than the 8 MiB/);
  });

  test('a caller without the scope gets no task, and middleware sees each call once', async () => {
    await assert.rejects(ann.start('scoped'), /scope/i);
    const admin = await callerAt(first, 'admin');
    assert.equal(textOf(await admin.result(await admin.start('scoped'))), 'ran');
    await logged('audit tool:jobs/scoped admin');
    assert.deepEqual(
      log()
        .match(/(?<=audit tool:jobs\/scoped ).*/g)
        ?.sort(),
      ['admin success', 'ann insufficient-scope'],
    );
    await admin.close();
  });
}

describe('in memory', () => {
  suite(async () => [await listen(jobs, [], { ROUTEC_STORE: 'local' })]);

  test('refused tasks make room at the limit, oldest first, and those that ran never do', async (t) => {
    const store = new MemoryStore((order, attempt) =>
      'isRefused' in order ? attempt.refuse({ content: [] }) : attempt.complete({ content: [] }),
    );
    t.after(() => store.close());
    const access = { principal: 'anyone' };
    const start = async (context = {}) => {
      const { taskId } = await store.create({ ...access, ttlMs: 3600_000, context });
      await store.drain(1000);
      return taskId;
    };
    const ids = [await start(), await start({ isRefused: true }), await start({ isRefused: true })];
    const statuses = () => Promise.all(ids.map(async (id) => (await store.get(id, access))?.status));
    for (let kept = ids.length; kept < 10_000; kept++) {
      await start();
    }
    assert.deepEqual(await statuses(), ['completed', 'completed', 'completed']);
    await start();
    assert.deepEqual(await statuses(), ['completed', undefined, 'completed']);
    await start();
    await assert.rejects(start(), /already has 10000 tasks/);
    assert.deepEqual(await statuses(), ['completed', undefined, undefined]);
  });

  test('a call whose header and argument disagree gets no task', async (t) => {
    const server = await listen(jobs, [], { ROUTEC_STORE: 'local' });
    t.after(server.close);
    const capabilities = { extensions: { 'io.modelcontextprotocol/tasks': {} } };
    const _meta = { ...envelope, 'io.modelcontextprotocol/clientCapabilities': capabilities };
    const call = (region: string) =>
      post(server.url, request(1, 'tools/call', { name: 'routed', arguments: { region }, _meta }), {
        ...headersOf('ann'),
        'mcp-protocol-version': '2026-07-28',
        'mcp-method': 'tools/call',
        'mcp-name': 'routed',
        'mcp-param-region': 'eu',
      });
    assert.match((await call('eu')).body, /taskId/);
    assert.match((await call('us')).body, /"code":-32020/);
  });

  test('on stdio, the end of the server aborts its tasks', async () => {
    const caller = await callerThrough((options) => connectStdio(jobs, options));
    assert.deepEqual(caller.client.getServerCapabilities()?.extensions, {
      'io.modelcontextprotocol/tasks': {},
    });
    const { gate } = newGate();
    await caller.runner(await caller.start('hold', { gate }));
    await caller.close();
    await caller.stderr.shows(/aborted/);
  });
});

describe('in PostgreSQL, on two replicas', { skip: withoutPostgres }, () => {
  let postgres: Postgres;
  let servers: Listening[];
  const replica = () => listen(jobs, [], { ROUTEC_STORE: postgres.url });

  suite(async () => {
    postgres = await startPostgres();
    servers = await Promise.all([replica(), replica()]);
    return servers;
  });
  after(() => postgres.close());

  test('no row holds the token, and an ended task keeps no input', async () => {
    const ann = await callerAt(servers[0] as Listening);
    const { gate, open } = newGate();
    const id = await ann.start('hold', { gate });
    const rows =
      'SELECT t::text FROM routec_tasks.tasks t UNION SELECT j::text FROM routec_tasks__queue.job j';
    const stored = async () => JSON.stringify(await sql(postgres.url, rows));
    assert((await stored()).includes(gate));
    assert.doesNotMatch(await stored(), /secret-token/);
    open();
    await ann.result(id);
    assert(!(await stored()).includes(gate));
    await ann.close();
  });

  test('refused tasks make room at the limit, oldest first, and those that ran never do', async (t) => {
    const eve = await callerAt(servers[0] as Listening, 'eve');
    t.after(eve.close);
    const run = async (input: Record<string, unknown>) => {
      const id = await eve.start('sized', input);
      await eve.ended(id);
      return id;
    };
    const threw = await run({ length: -1 });
    const older = await run({ limited: true });
    const newer = await run({ limited: true });
    await sql(
      postgres.url,
      `INSERT INTO routec_tasks.tasks (id, server, owner, status, created, updated, deadline, expires)
        SELECT 'copy ' || n, server, owner, status, created, updated, deadline, expires
        FROM routec_tasks.tasks, generate_series(4, 10000) n WHERE id = $1`,
      [threw],
    );
    assert.equal(textOf(await eve.result(await run({ length: 1 }))), 'x');
    await assert.rejects(eve.tasks.get(older), /Task not found/);
    assert.match(textOf(await eve.result(newer)), /Slow down/);
    await run({ length: 1 });
    await assert.rejects(run({ length: 1 }), /already has 10000 tasks/);
    assert.match(textOf(await eve.result(threw)), /Invalid count value/);
  });

  test('a replica that was replaced cannot write its outcome', async () => {
    const ann = await callerAt(servers[0] as Listening);
    const { gate, open } = newGate();
    const id = await ann.start('redo', { gate });
    await ann.runner(id);
    await sql(postgres.url, 'UPDATE routec_tasks.tasks SET attempt = attempt + 1 WHERE id = $1', [id]);
    open();
    const job = 'SELECT state FROM routec_tasks__queue.job WHERE id = $1';
    while ((await sql(postgres.url, job, [id]))[0].state === 'active') {}
    assert.equal((await ann.tasks.get(id)).status, 'working');
    await ann.close();
  });
});
