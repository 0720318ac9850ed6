// A service that uses everything at once: middleware, scopes, tasks, the store, an unbundled pg, traces and a mount.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, type TestContext, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { repository, routec } from '../support/build.ts';
import { editable } from '../support/dev.ts';
import { modernCall, post } from '../support/http.ts';
import { connectHttp, listen, textOf } from '../support/mcp.ts';
import { request } from '../support/messages.ts';
import { receiveOtlp } from '../support/otlp.ts';
import { type Postgres, password, sql, startPostgres, withoutPostgres } from '../support/postgres.ts';
import { run } from '../support/process.ts';
import { callerAt, headersOf, newGate } from '../support/tasks.ts';

const project = editable('testdata/tasks');
project.write({
  'agent-bundle.config.ts':
    "export default { plugin: { name: 'tasks' }, store: 'postgres', external: ['pg'] };",
  'src/+instrumentation.ts': readFileSync(
    join(repository, 'testdata/operated/src/+instrumentation.ts'),
    'utf8',
  ),
  'src/mcp/jobs/resources/note.ts':
    "export const config = { uri: 'note://one' };\nexport default () => 'A note.';",
  'host.mjs': `
    import { serve } from '@hono/node-server';
    import * as jobs from './dist/portable/mcp/jobs.handler.mjs';
    const options = { fetch: (request) => jobs.fetch(request), hostname: '127.0.0.1', port: 0 };
    const server = serve(options, ({ port }) => console.error('http://127.0.0.1:' + port + '/mcp'));
    process.once('SIGTERM', () => jobs.close().then(() => server.close()));`,
});
await promisify(execFile)(routec, ['build', project.dir]);
const jobs = join(project.dir, 'dist/portable/mcp/jobs.mjs');
const ann = headersOf('ann');

async function serverOn(t: TestContext, env: Record<string, string>, ...args: string[]) {
  const server = await listen(jobs, args, env);
  t.after(server.close);
  return server;
}

describe('a service on PostgreSQL', { skip: withoutPostgres }, () => {
  let postgres: Postgres;
  before(async () => {
    postgres = await startPostgres();
  });
  after(() => postgres.close());

  test('mounted, it runs and measures tasks, traces no poll, and its close() waits for a task', async (t) => {
    const [otlp, url] = await Promise.all([receiveOtlp(), postgres.database()]);
    const host = run(join(project.dir, 'host.mjs'), [], { ROUTEC_STORE: url, ...otlp.env });
    t.after(() => host.child.kill('SIGKILL'));
    const [address] = await host.stderr.shows(/http:\S+/);
    const caller = await callerAt({ ...host, url: new URL(address), close: async () => {} });
    assert.equal((await caller.result(await caller.start('sized', { length: -1 }))).isError, true);
    const { gate, open } = newGate();
    const id = await caller.start('hold', { gate });
    await caller.runner(id);
    await caller.close();
    host.child.kill('SIGTERM');
    await delay(500);
    open();
    assert.equal(await host.exited, 0);

    const rows = await sql(url, 'SELECT status FROM routec_tasks.tasks WHERE id = $1', [id]);
    assert.deepEqual(rows, [{ status: 'completed' }]);
    const statements = otlp.spans.filter(({ name }) => name.startsWith('pg'));
    assert.match(JSON.stringify(statements), /INSERT INTO routec_tasks.tasks/);
    assert.deepEqual(
      statements.filter((span) => !span.parentSpanId).map(({ name }) => name),
      [],
    );
    const runs = otlp.points.filter(({ metric }) => metric === 'routec.task.duration');
    assert.deepEqual(
      runs.map(({ attributes }) => attributes),
      [
        { 'routec.route.id': 'tool:jobs/sized', 'error.type': 'route-failed' },
        { 'routec.route.id': 'tool:jobs/hold' },
      ],
    );
  });

  test('a replica that is no longer ready leaves new tasks to the others', async (t) => {
    const env = { ROUTEC_STORE: await postgres.database() };
    const leaving = await serverOn(t, env, '--unready-seconds', '20');
    const caller = await callerAt(leaving);
    await caller.result(await caller.start('sized', { length: 1 }));
    leaving.child.kill('SIGTERM');
    await leaving.stderr.shows(/readyz now fails/);
    const id = await caller.start('hold', newGate());
    const staying = await serverOn(t, env);
    const later = await callerAt(staying);
    assert.equal(await later.runner(id), staying.child.pid);
    await Promise.all([caller.close(), later.close()]);
  });

  test('a round of questions tells only the log what is wrong with the database', async (t) => {
    const server = await serverOn(t, { ROUTEC_STORE: postgres.url.replace(password, 'wrong') });
    const { body } = await modernCall(server.url, 'ask', {}, ann);
    assert.match(body, /"message":"The server cannot reach its store. Try again."/);
  });

  test('and so does a subscription', async (t) => {
    const url = await postgres.database();
    const server = await serverOn(t, { ROUTEC_STORE: url });
    const { client, close } = await connectHttp(server, { headers: ann });
    t.after(close);
    await sql(url, 'DROP TABLE routec_tasks.subscriptions');
    const withheld = /The server cannot reach its store. Try again.$/;
    await assert.rejects(client.subscribeResource({ uri: 'note://one' }), withheld);
    await assert.rejects(client.unsubscribeResource({ uri: 'note://one' }), withheld);
    await server.stderr.shows(/subscriptions" does not exist/);
    assert.equal(textOf(await client.callTool({ name: 'sized', arguments: { length: 1 } })), 'x');
  });
});

test('a refusal by scope is a span and a failure in the metric', async (t) => {
  const otlp = await receiveOtlp();
  const server = await serverOn(t, { ROUTEC_STORE: 'local', ...otlp.env });
  const traceparent = `00-${'5'.repeat(32)}-${'5'.repeat(16)}-01`;
  assert.equal((await modernCall(server.url, 'scoped', {}, { ...ann, traceparent })).status, 403);
  server.child.kill('SIGTERM');
  await server.exited;
  const attributes = {
    'mcp.method.name': 'tools/call',
    'gen_ai.tool.name': 'scoped',
    'error.type': 'insufficient_scope',
  };
  assert.partialDeepStrictEqual(otlp.spans, [
    {
      name: 'tools/call scoped',
      kind: 2,
      traceId: '5'.repeat(32),
      status: { code: 2 },
      attributes: { ...attributes, 'routec.route.id': 'tool:jobs/scoped' },
    },
  ]);
  assert.partialDeepStrictEqual(otlp.points, [{ metric: 'mcp.server.operation.duration', attributes }]);
});

test('a batch that is too long to run does not keep middleware busy with its refusals', async (t) => {
  const server = await serverOn(t, { ROUTEC_STORE: 'local' });
  const batch = Array.from({ length: 5000 }, (_, id) => request(id, 'tools/call', { name: 'scoped' }));
  assert.equal((await post(server.url, batch, ann)).status, 403);
  await server.close();
  assert.equal(server.stderr.text.match(/insufficient-scope/g)?.length, 100);
});
