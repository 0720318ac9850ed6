// A server as a service: mounted in Express and Hono, traced to an OTLP receiver, and probed, on real PostgreSQL.

import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, type TestContext, test } from 'node:test';
import { build, repository } from './support/build.ts';
import { modernCall, post } from './support/http.ts';
import { connectHttp, connectStdio, eras, listen, textOf } from './support/mcp.ts';
import { receiveOtlp, type Span } from './support/otlp.ts';
import { startPostgres, withoutPostgres } from './support/postgres.ts';
import { type Running, run } from './support/process.ts';

const [dist, postgres] = await Promise.all([
  build('testdata/operated'),
  withoutPostgres ? undefined : startPostgres(),
]);
after(() => postgres?.close());
const target = join(dist, 'claude');
const shop = join(target, 'mcp/shop.mjs');
const database = { DATABASE_URL: (await postgres?.database()) ?? '' };
const needsPostgres = { skip: withoutPostgres };
const headers = { authorization: 'Bearer ada' };

const traceparent = (digit: string) => `00-${digit.repeat(32)}-${digit.repeat(16)}-01`;
const query = (sql: string) => ({ name: 'query', arguments: { sql } });

/** A test that fails must not leave its server running, which would keep this process alive. */
function stoppedAfter<Server extends Running>(t: TestContext, server: Server): Server {
  t.after(() => server.child.kill('SIGKILL'));
  return server;
}

function host(name: string, env: Record<string, string> = {}) {
  return run(join(repository, `testdata/operated/hosts/${name}.mjs`), [target], env);
}

async function probe(base: URL, path: string) {
  const response = await fetch(new URL(path, base));
  return `${response.status} ${await response.text()}`;
}

/** The span of a statement, and then each of its ancestors. */
function ancestry(spans: Span[], sql: string): Span[] {
  const chain: Span[] = [];
  let span = spans.find(({ attributes }) =>
    [attributes['db.query.text'], attributes['db.statement']].includes(sql),
  );
  for (; span; span = spans.find(({ spanId }) => spanId === chain.at(-1)?.parentSpanId)) {
    chain.push(span);
  }
  assert.ok(chain.length > 1, `${sql} has no span with a parent in ${JSON.stringify(spans)}`);
  return chain;
}

function assertContinues(span: Span | undefined, name: string, digit: string): void {
  assert.deepEqual(
    [span?.name, span?.traceId, span?.parentSpanId],
    [name, digit.repeat(32), digit.repeat(16)],
  );
}

describe('a handler', () => {
  test('starts nothing when it is imported, and leaves the process alone after that', async () => {
    const { stdout, stderr, exited } = host('bare');
    assert.equal(await exited, 0);
    const [started, report] = stdout.text.trim().split('\n');
    assert.equal(started, 'instrumented operated 1.2.3 mcp/shop');
    assert.equal(stderr.text, 'imported\nflushed\n');
    assert.deepEqual(JSON.parse(report), {
      imported: { exports: ['close', 'fetch'], same: true },
      first: 200,
      same: true,
      closed: 503,
    });
  });

  test('that cannot start rejects, and does not end the process', async () => {
    const { stdout, exited } = host('bare', { BREAK_INSTRUMENTATION: '1' });
    assert.equal(await exited, 0);
    assert.match(stdout.text, /"first":"Error: src\/\+instrumentation.ts failed: no collector.*"closed":503/);
  });

  for (const framework of ['express', 'hono']) {
    test(`serves inside ${framework}, beside another`, needsPostgres, async (t) => {
      const otlp = await receiveOtlp();
      const running = stoppedAfter(t, host(framework, { ...database, ...otlp.env }));
      const base = new URL((await running.stderr.shows(/http:\S+/))[0]);
      const at = (path: string) => ({ ...running, url: new URL(path, base), close: async () => {} });
      const call = async (path: string, request: { name: string }, options: object) => {
        const { client, close } = await connectHttp(at(path), options);
        return textOf(await client.callTool(request).finally(close));
      };

      for (const era of eras) {
        const given = await call(
          '/api/v1/tools',
          { name: 'whoami' },
          { era, headers: { 'x-user': 'grace' } },
        );
        assert.deepEqual(JSON.parse(given), { id: 'grace', team: 'north' });
        assert.equal(await call('/guarded', { name: 'whoami' }, { era, headers }), '{"id":"ada"}');
        assert.equal(await call('/custom', { name: 'hello' }, { era }), 'hello');
      }
      await call('/guarded/mcp', query('select 1'), {
        headers: { ...headers, traceparent: traceparent('1') },
      });
      assert.equal((await modernCall(at('/guarded').url, 'whoami', {})).status, 401);
      assert.equal(
        (await modernCall(at('/api/v1/tools').url, 'whoami', {})).status,
        500,
        'an actor with no id',
      );
      const long = await post(at('/guarded').url, '', {
        ...headers,
        'content-length': String(5 << 20),
        connection: 'close',
      });
      assert.equal(long.status, 413);
      assert.equal(await probe(base, '/guarded/readyz'), '200 {"status":"ok"}');
      if (framework === 'express') {
        assert.equal((await modernCall(at('/careless').url, 'whoami', {}, headers)).status, 500);
        await running.stderr.shows(/After express.json\(\), pass req.body/);
      }

      // A stream's headers arrive before it has anything to say, and `close` ends it.
      const { client, close } = await connectHttp(at('/guarded'), { headers });
      const hello = {
        protocolVersion: '2025-11-25',
        capabilities: {},
        clientInfo: { name: 'a', version: '1' },
      };
      const opened = await post(
        at('/guarded').url,
        { jsonrpc: '2.0', id: 1, method: 'initialize', params: hello },
        headers,
      );
      const stream = await fetch(at('/guarded').url, {
        headers: {
          ...headers,
          accept: 'text/event-stream',
          'mcp-session-id': opened.headers['mcp-session-id'],
        },
        signal: AbortSignal.timeout(10_000),
      });
      const slow = client.callTool({ name: 'wait' });
      await running.stderr.shows(/waiting/);
      running.child.kill('SIGTERM');
      assert.equal(textOf(await slow), 'waited');
      assert.equal(await stream.text(), ':\n\n');
      await running.stderr.shows(/pool ended\nshop closed/);
      await close();
      assert.equal(await probe(base, '/guarded/readyz'), '503 {"status":"draining"}');
      assert.equal((await modernCall(at('/guarded').url, 'whoami', {}, headers)).status, 503);

      const late = { era: '2026-07-28', headers: { traceparent: traceparent('2') } };
      assert.equal(await call('/custom', { name: 'hello' }, late), 'hello');
      running.child.kill('SIGTERM');
      assert.equal(await running.exited, 0);
      assert.equal(running.stdout.text.match(/instrumented/g)?.length, 1);
      assertContinues(ancestry(otlp.spans, 'select 1').at(-1), 'tools/call query', '1');
      assertContinues(
        otlp.spans.findLast(({ name }) => name === 'tools/call hello'),
        'tools/call hello',
        '2',
      );
    });
  }
});

describe('instrumentation', needsPostgres, () => {
  test('traces and measures each HTTP request, with pg under it, and flushes last', async (t) => {
    const otlp = await receiveOtlp();
    const server = stoppedAfter(
      t,
      await listen(shop, ['--unready-seconds', '0'], { ...database, ...otlp.env }),
    );
    await probe(server.url, '/readyz');
    for (const era of eras) {
      const { client, close } = await connectHttp(server, {
        era,
        headers: { ...headers, traceparent: traceparent('1') },
      });
      await client.callTool(query(`select 'header ${era}'`));
      await client.callTool({ ...query(`select 'meta ${era}'`), _meta: { traceparent: traceparent('2') } });
      await close();
    }
    await modernCall(server.url, 'query', query('select nonsense'), headers);
    server.child.kill('SIGTERM');
    assert.equal(await server.exited, 0);
    assert.match(server.stderr.text, /column "nonsense".*pool ended\nflushed\n$/s);

    for (const era of eras) {
      assertContinues(ancestry(otlp.spans, `select 'header ${era}'`).at(-1), 'tools/call query', '1');
      assertContinues(ancestry(otlp.spans, `select 'meta ${era}'`).at(-1), 'tools/call query', '2');
    }
    assert.deepEqual(
      otlp.spans.filter((span) => JSON.stringify(span).includes("select 'probe'")),
      [],
    );
    const failed = ancestry(otlp.spans, 'select nonsense').at(-1) as Span;
    assert.deepEqual([failed.kind, failed.status.code, failed.parentSpanId], [2, 2, undefined]);
    assert.partialDeepStrictEqual(failed.attributes, {
      'mcp.method.name': 'tools/call',
      'gen_ai.tool.name': 'query',
      'network.transport': 'tcp',
      'error.type': 'tool_error',
      'routec.route.id': 'tool:shop/query',
      'routec.error.code': 'route-failed',
    });
    assert.match(String(failed.events[0].attributes['exception.stacktrace']), /tools\/query\.ts:\d+/);
    const calls = (errorType?: string) =>
      otlp.points
        .filter(({ metric }) => metric === 'mcp.server.operation.duration')
        .filter(({ attributes: at }) => at['gen_ai.tool.name'] === 'query' && at['error.type'] === errorType)
        .reduce((sum, { count }) => sum + Number(count), 0);
    assert.deepEqual([calls(), calls('tool_error')], [4, 1]);
  });

  test('traces stdio from its first message, and what it prints stays out of the protocol', async () => {
    const otlp = await receiveOtlp();
    const { client, stderr, close } = await connectStdio(shop, { env: { ...database, ...otlp.env } });
    await client.listTools();
    await client.callTool({ ...query('select 3'), _meta: { traceparent: traceparent('3') } });
    await close();
    await stderr.shows(/^instrumented operated 1.2.3 mcp\/shop\n.*flushed/s);
    assertContinues(ancestry(otlp.spans, 'select 3').at(-1), 'tools/call query', '3');
    const names = otlp.spans.map(({ name }) => name);
    assert.deepEqual(names.slice(0, 3), ['initialize', 'notifications/initialized', 'tools/list']);
  });

  test('gives a command and a script a span, in the trace of TRACEPARENT', async () => {
    const otlp = await receiveOtlp();
    const env = { ...database, ...otlp.env, TRACEPARENT: traceparent('4') };
    const command = run(join(target, 'bin/operated.mjs'), ['count', '--json'], env);
    const script = run(join(target, 'scripts/fail.mjs'), [], env);
    assert.deepEqual([await command.exited, await script.exited], [0, 1]);
    assert.deepEqual(JSON.parse(command.stdout.text), { n: 7 });
    assert.match(script.stderr.text, /RangeError: out of stock/);
    assertContinues(ancestry(otlp.spans, 'select 7 as n').at(-1), 'cli:count', '4');
    const failed = otlp.spans.find(({ name }) => name === 'script:fail');
    assert.deepEqual([failed?.status.code, failed?.attributes['error.type']], [2, 'route-failed']);
  });

  test('that throws stops a server from starting', async () => {
    const { stderr, exited } = run(shop, ['--http', '0'], { BREAK_INSTRUMENTATION: '1' });
    assert.equal(await exited, 1);
    assert.match(stderr.text, /src\/\+instrumentation.ts failed: no collector is configured/);
  });

  test('is in the contract with its reach, and in no hook', () => {
    const routesOf = (file: string) => JSON.parse(readFileSync(join(dist, file), 'utf8')).routes;
    assert.ok(routesOf('graph.json').find(({ id }) => id === 'instrumentation').reach.network);
    assert.match(readFileSync(join(dist, 'contract.json'), 'utf8'), /"id": ?"instrumentation"/);
    assert.deepEqual(
      routesOf('claude/tables/hooks/session-start.json').map(({ id }) => id),
      ['event:session/start'],
    );
  });
});

describe('/readyz', () => {
  const unavailable = '503 {"status":"unavailable"}';

  test('gives up on a check that hangs', needsPostgres, async (t) => {
    const server = stoppedAfter(
      t,
      await listen(shop, [], { ...database, READY_QUERY: 'select pg_sleep(60)' }),
    );
    assert.equal(await probe(server.url, '/readyz'), unavailable);
    await server.stderr.shows(/provider:pool is not ready: its check did not finish within 2000 ms/);
    await server.close();
  });

  test('fails when a factory does, and tells only the log why, once', async (t) => {
    const server = stoppedAfter(t, await listen(shop));
    assert.equal(await probe(server.url, '/readyz'), unavailable);
    assert.equal((await post(new URL('/readyz', server.url), '', { host: 'pod.example' })).status, 503);
    assert.equal(await probe(server.url, '/healthz'), '200 {"status":"ok"}');
    await server.close();
    assert.equal(
      server.stderr.text.match(/provider:pool is not ready: .*DATABASE_URL is not set/g)?.length,
      1,
    );
  });

  test('follows the database, and fails in a drain while calls are still taken', needsPostgres, async (t) => {
    const server = stoppedAfter(t, await listen(shop, ['--drain-seconds', '7.5'], database));
    assert.equal(await probe(server.url, '/readyz'), '200 {"status":"ok"}');
    await postgres?.stop();
    assert.equal(await probe(server.url, '/readyz'), unavailable);
    await postgres?.start();
    assert.equal(await probe(server.url, '/readyz'), '200 {"status":"ok"}');
    await server.stderr.shows(/provider:pool is ready again/);

    server.child.kill('SIGTERM');
    await server.stderr.shows(/the port closes in 1.5 s/);
    const [ready, alive, called] = await Promise.all([
      probe(server.url, '/readyz'),
      probe(server.url, '/healthz'),
      modernCall(server.url, 'whoami', {}, headers),
    ]);
    assert.deepEqual([ready, alive], ['503 {"status":"draining"}', '200 {"status":"ok"}']);
    assert.deepEqual([called.status, called.headers.connection], [200, 'close']);
    assert.equal(await server.exited, 0);
  });
});
