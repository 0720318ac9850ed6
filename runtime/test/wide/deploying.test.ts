// examples/orders and the service template, deployed as docs/deploying.md says: two replicas on PostgreSQL
// behind nginx, with a real issuer and the official client.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import {
  Client,
  InsufficientScopeError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { withoutChromium } from '../support/app-host.ts';
import { build, repository, routec, scratch } from '../support/build.ts';
import { newUser, startIssuer } from '../support/issuer.ts';
import { connectHttp, listen, textOf } from '../support/mcp.ts';
import { startNginx, withoutNginx } from '../support/nginx.ts';
import { receiveOtlp } from '../support/otlp.ts';
import { freePort, password, sql, startPostgres, withoutPostgres } from '../support/postgres.ts';
import { eventually, run } from '../support/process.ts';
import { callerThrough } from '../support/tasks.ts';
import { useWorkbench } from '../support/workbench.ts';

const skip = withoutPostgres || withoutNginx;

async function deploy(file: string, scopes: string[]) {
  const [postgres, issuer, otlp] = await Promise.all([startPostgres(), startIssuer(scopes), receiveOtlp()]);
  const ports = [await freePort(), await freePort()];
  const proxy = await startNginx(ports);
  const env = {
    DATABASE_URL: postgres.url,
    ROUTEC_STORE: postgres.url,
    OAUTH_ISSUER: issuer.url,
    OAUTH_AUDIENCE: proxy.url.href,
    OTEL_BSP_SCHEDULE_DELAY: '100',
    ...otlp.env,
  };
  const replicas = ports.map((port) => run(file, ['--http', String(port)], env));
  const urls = await Promise.all(replicas.map(({ stderr }) => stderr.shows(/http:\S+\/mcp/)));
  const probes = () => Promise.all(urls.map(async ([url]) => (await fetch(new URL('/readyz', url))).status));
  for (let tries = 0; (await probes()).some((status) => status !== 200); tries++) {
    assert(tries < 50, replicas[0].stderr.text);
  }
  return {
    postgres,
    env,
    probes,
    url: proxy.url,
    spans: otlp.spans,
    log: () => replicas.map(({ stderr }) => stderr.text).join(''),
    /** A client with a service's token. */
    async connect(scope: string, options = {}) {
      const headers = { authorization: `Bearer ${await issuer.tokenFor(proxy.url.href, scope)}` };
      return connectHttp({ ...replicas[0], ...proxy }, { headers, ...options });
    },
    async close() {
      for (const { child, exited } of replicas) {
        child.kill('SIGKILL');
        await exited;
      }
      await Promise.all([proxy.close(), issuer.stop(), postgres.close()]);
    },
  };
}

describe('examples/orders', { skip }, () => {
  const tea = { reference: 'A-1', customer: 'Acme', totalCents: 450 };
  let file: string;
  let service: Awaited<ReturnType<typeof deploy>>;
  let ann: Client | undefined;
  const call = (name: string, input = {}, _meta = {}) =>
    (ann as Client).callTool({ name, arguments: input, _meta });
  const audited = (want: Record<string, string>) =>
    eventually(() => {
      const lines = (service.log().match(/^\{"audit".*\}$/gm) ?? []).map((line) => JSON.parse(line));
      return lines.find((line) => Object.entries(want).every(([key, value]) => line[key] === value));
    }, service.log);

  before(async () => {
    file = join(await build('examples/orders'), 'portable/mcp/shop.mjs');
    service = await deploy(file, ['orders:read', 'orders:write']);
  });
  after(async () => {
    await ann?.close();
    await service.close();
  });

  test('a user logs in and places an order, which is audited', async () => {
    const user = newUser();
    const newClient = () => new Client({ name: 'host', version: '1' });
    const newTransport = () =>
      new StreamableHTTPClientTransport(service.url, { authProvider: user.provider });
    const first = newTransport();
    await assert.rejects(newClient().connect(first), UnauthorizedError);
    await first.finishAuth(user.answer);
    ann = newClient();
    await ann.connect(newTransport());

    const { structuredContent } = await call('orders_place', tea);
    assert.deepEqual(structuredContent, { ...tea, id: 1, status: 'placed', placedBy: 'ann' });
    assert.deepEqual(await sql(service.postgres.url, 'select customer from orders'), [{ customer: 'Acme' }]);
    assert.match(textOf(await call('orders_place', tea)), /^\[duplicate\]/);
    await audited({ route: 'tool:shop/orders_place', actor: 'ann', status: 'success' });
  });

  test('a reader neither sees nor calls the tools that write', async (t) => {
    const { client, close } = await service.connect('orders:read');
    t.after(close);
    const { tools } = await client.listTools();
    assert.deepEqual(tools.map(({ name }) => name).sort(), ['orders_list', 'reports_export']);
    await assert.rejects(client.callTool({ name: 'orders_place', arguments: tea }), InsufficientScopeError);
    await audited({ actor: 'service', code: 'insufficient-scope' });
  });

  test('an SQL error reaches the log, and not the caller', async () => {
    await sql(service.postgres.url, "alter table orders add constraint no_eve check (customer <> 'Eve')");
    const result = await call('orders_place', { ...tea, reference: 'A-2', customer: 'Eve' });
    const [, id] = /^\[internal\] The call failed\. Quote (\S+) to support\.$/.exec(textOf(result)) ?? [];
    assert.doesNotMatch(JSON.stringify(result), /Eve|no_eve|insert/);
    await audited({ audit: id, code: 'internal' });
    await eventually(() => service.log().includes('no_eve'), service.log);
  });

  test("a call continues its caller's trace, with its query", async () => {
    const traceId = 'ab'.repeat(16);
    await call('orders_list', {}, { traceparent: `00-${traceId}-${'cd'.repeat(8)}-01` });
    const inTrace = () => service.spans.filter((span) => span.traceId === traceId);
    const request = await eventually(() => inTrace().find(({ name }) => name === 'tools/call orders_list'));
    const query = inTrace().find(({ attributes }) => /from "orders"/.test(`${attributes['db.query.text']}`));
    assert.equal(query?.parentSpanId, request.spanId);
  });

  test('the export is a task that outlives its connection', async (t) => {
    const rows = "select n, 'Bulk', n from generate_series(1, 2999) n";
    await sql(service.postgres.url, `insert into orders (reference, customer, total_cents) ${rows}`);
    const caller = () => callerThrough((options) => service.connect('orders:read', options));
    const first = await caller();
    const taskId = await first.start('reports_export');
    await first.close();
    const second = await caller();
    t.after(second.close);
    const { structuredContent, content } = await second.result(taskId);
    assert.deepEqual(structuredContent, { count: 3000 });
    const lines = content
      .find(({ type }) => type === 'resource')
      .resource.text.trimEnd()
      .split('\n');
    assert.deepEqual([lines.length, JSON.parse(lines[0]).reference], [3000, 'A-1']);
  });

  test('the replicas share one rate limit', async () => {
    await sql(service.postgres.url, 'truncate rate_limits');
    const results = await Promise.all(Array.from({ length: 70 }, () => call('orders_list', { limit: 1 })));
    assert.equal(results.filter((result) => textOf(result).startsWith('[rate-limited]')).length, 10);
    await audited({ actor: 'ann', code: 'rate-limited' });
  });

  test('it does not start without an issuer, and is not ready without its database', async (t) => {
    const open = run(file, ['--http', '0'], { ...service.env, OAUTH_ISSUER: '' });
    assert.notEqual(await open.exited, 0);
    assert.match(open.stderr.text, /oauth\(\) needs `issuer`/);

    const forgetful = await listen(file, [], { ...service.env, DATABASE_URL: '' });
    t.after(forgetful.close);
    assert.equal((await fetch(new URL('/readyz', forgetful.url))).status, 503);
    await forgetful.stderr.shows(/Set DATABASE_URL/);

    await service.postgres.stop();
    assert.deepEqual(await service.probes(), [503, 503]);
    assert(!service.log().includes(password));
  });
});

describe('examples/orders under routec dev', { skip: withoutChromium }, () => {
  const env = { PATH: process.env.PATH ?? '', ROUTEC_STATE_DIR: scratch(), ROUTEC_CACHE_DIR: scratch() };
  const project = { dir: join(repository, 'examples/orders'), env, write() {} };
  const bench = useWorkbench(project, '--out', join(scratch(), 'dist'));

  test('it needs no database and no issuer', async () => {
    await bench.open('reports_export');
    await bench.field('Act as a caller').check();
    await bench.field("The caller's id").fill('ann');
    await bench.press('Run');
    await bench.shows('insufficient-scope');
    await bench.field("The caller's scopes").fill('orders:read');
    await bench.press('Run');
    await bench.shows('export.jsonl');
  });
});

test('the service template is checked, tested, called and deployed', { skip }, async (t) => {
  const project = join(scratch(), 'notes');
  const env = { ...process.env, DATABASE_URL: '', ROUTEC_STORE: '' };
  const sh = (...args: string[]) => promisify(execFile)(routec, args, { cwd: project, env });
  await promisify(execFile)(routec, ['init', project, '--template', 'service']);
  // A Go test holds the template's package.json to the example's.
  const installed = join(repository, 'examples/orders/node_modules');
  cpSync(installed, join(project, 'node_modules'), { recursive: true, verbatimSymlinks: true });
  assert.doesNotMatch((await sh('build')).stderr, /warning/);
  await sh('check');
  await sh('test');
  const note = { id: 1, text: 'Buy tea.' };
  assert.deepEqual(JSON.parse((await sh('call', 'main/notes_add', '{"text": "Buy tea."}')).stdout), note);

  const service = await deploy(join(project, 'dist/portable/mcp/main.mjs'), ['notes:read', 'notes:write']);
  const { client, close } = await service.connect('notes:read notes:write');
  t.after(() => close().then(service.close));
  await client.callTool({ name: 'notes_add', arguments: { text: note.text } });
  assert.deepEqual((await client.callTool({ name: 'notes_list' })).structuredContent, { notes: [note] });
});
