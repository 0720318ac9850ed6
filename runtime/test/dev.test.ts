// `routec dev` as MCP clients see it: in both eras, on both transports, across edits.

import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { routec, scratch } from './support/build.ts';
import { type Dev, editable, startDev } from './support/dev.ts';
import { type Era, eras, textOf } from './support/mcp.ts';
import { eventually } from './support/process.ts';

const project = editable('testdata/dev');
const temporary = scratch();
let dev: Dev;
let users: User[];

interface User {
  name: string;
  era: Era;
  client: Client;
  /** The lists that it was told have changed. */
  told: Set<string>;
  /** Each answers one question that a route has asked. */
  questions: ((size: string) => void)[];
}

async function connect(name: string, era: Era, transport: Transport): Promise<User> {
  const versionNegotiation = { mode: era === '2026-07-28' ? { pin: era } : ('legacy' as const) };
  const client = new Client(
    { name, version: '1' },
    { versionNegotiation, capabilities: { elicitation: {} } },
  );
  const user: User = { name: `${name}, ${era}`, era, client, told: new Set(), questions: [] };
  for (const list of ['tools', 'prompts', 'resources'] as const) {
    client.setNotificationHandler(`notifications/${list}/list_changed`, () => void user.told.add(list));
  }
  client.setRequestHandler(
    'elicitation/create',
    () =>
      new Promise((resolve) =>
        user.questions.push((size) => resolve({ action: 'accept', content: { size } })),
      ),
  );
  await client.connect(transport);
  if (era === '2026-07-28') {
    await client.listen({ toolsListChanged: true, promptsListChanged: true });
  }
  return user;
}

before(async () => {
  dev = await startDev(project);
  const args = ['dev', '--stdio', 'shop', project.dir];
  const env = { ...project.env, TMPDIR: temporary };
  users = await Promise.all(
    eras.flatMap((era) => [
      connect('http', era, new StreamableHTTPClientTransport(dev.server('shop'))),
      connect('stdio', era, new StdioClientTransport({ command: routec, args, env, stderr: 'ignore' })),
    ]),
  );
});

after(async () => {
  await Promise.all(users.map(({ client }) => client.close()));
  await dev.stop();
});

const everyone = (act: (user: User) => Promise<unknown>) => Promise.all(users.map(act));
const call = async ({ client }: User, name: string) => textOf(await client.callTool({ name }));

/** Makes an edit, and waits until every client has been told of it. */
async function edit(change: () => void): Promise<void> {
  for (const { told } of users) {
    told.clear();
  }
  await dev.after(change, /^(Rebuilt|Removed .+ and rebuilt) mcp\/shop in \d+ ms$/m);
  await everyone((user) =>
    eventually(
      () => user.told.has('tools') && user.told.has('prompts'),
      () => `a notification to ${user.name}`,
    ),
  );
}

test('clients and their calls in flight outlive a rebuild', async () => {
  const until = join(project.dir, 'go');
  const waiting = new Set<User>();
  const waits = everyone(async (user) => {
    const onprogress = () => waiting.add(user);
    return textOf(await user.client.callTool({ name: 'wait', arguments: { until } }, { onprogress }));
  });
  const earlierOrders = everyone((user) => call(user, 'order'));
  await everyone((user) => eventually(() => waiting.has(user) && user.questions.length === 1));

  await edit(() =>
    project.write({
      'src/mcp/shop/prompts/greet.ts': "export default () => 'Hello';",
      'src/edition.ts': "export const edition = 'second';",
    }),
  );
  await everyone(async (user) => {
    assert.equal(await call(user, 'edition'), 'second', user.name);
    const { prompts } = await user.client.listPrompts();
    assert.equal(prompts[0]?.name, 'greet', `${user.name}: the first prompt of a server that had none`);
    assert.equal(
      user.told.has('resources'),
      user.era === 'handshake',
      `${user.name}: only what it asked for`,
    );
  });

  // Two builds' servers now ask one client at once, and each must get its own answer.
  const laterOrders = everyone((user) => call(user, 'order'));
  await everyone(async ({ questions }) => {
    await eventually(() => questions.length === 2);
    questions[1]?.('large');
    questions[0]?.('small');
  });
  project.write({ go: '' });
  assert.deepEqual(await waits, Array(4).fill('one of the first edition'));
  assert.deepEqual(await laterOrders, Array(4).fill('large of the second edition'));
  // On 2026-07-28 the answer comes in a new request, which the new build serves.
  assert.deepEqual(
    await earlierOrders,
    users.map(({ era }) => `small of the ${era === 'handshake' ? 'first' : 'second'} edition`),
  );

  const chunks = () => readdirSync(join(project.dir, 'dist/portable/chunks'));
  await eventually(() => chunks().filter((name) => /^later-.*mjs$/.test(name)).length === 1);
});

test('the last good build serves while the source has errors', async () => {
  await dev.after(() => project.write({ 'src/edition.ts': 'export const edition = ;' }), /keeps serving/);
  assert.match(dev.stderr.text, /src\/edition\.ts:1:24/);
  await everyone(async (user) => assert.match(await call(user, 'edition'), /^(first|second)$/));

  await edit(() => {
    rmSync(join(project.dir, 'src/mcp/shop/tools/order.ts'));
    project.write({ 'src/edition.ts': "export const edition = 'third';" });
  });
  await everyone(async (user) => {
    const { tools } = await user.client.listTools();
    assert.equal(tools.map(({ name }) => name).join(), 'crash,edition,stuck,wait');
  });
});

test('a server that crashes fails its call, and is started again', async () => {
  for (const user of users) {
    await assert.rejects(call(user, 'crash'), /routec dev/, user.name);
    assert.match(await call(user, 'edition'), /^(first|second|third)$/, user.name);
  }
});

test('a cancellation reaches the route', async () => {
  for (const [index, { client }] of users.filter(({ name }) => name.startsWith('http')).entries()) {
    const cancel = new AbortController();
    const options = { signal: cancel.signal, onprogress: () => cancel.abort() };
    await assert.rejects(client.callTool({ name: 'wait', arguments: { until: 'never' } }, options));
    await eventually(() => dev.stderr.text.split('wait was cancelled').length > index + 1);
  }
});

test('a stdio client that leaves takes its build with it, and a server that is stuck', async () => {
  const pidFile = join(scratch(), 'pid');
  const builds = () => readdirSync(temporary).filter((name) => name.startsWith('routec-dev-'));
  const [busy, idle] = users.filter(({ name }) => name.startsWith('stdio')) as [User, User];
  assert.equal(builds().length, 2);
  const refused = assert.rejects(busy.client.callTool({ name: 'stuck', arguments: { pidFile } }));
  await eventually(() => existsSync(pidFile));

  // What the official client's close() comes to, after it has waited in vain.
  const pid = (busy.client.transport as StdioClientTransport).pid as number;
  process.kill(pid, 'SIGTERM');
  const lastResort = setTimeout(() => process.kill(pid, 'SIGKILL'), 2000);
  await Promise.all([refused, idle.client.close()]);
  await eventually(() => busy.client.transport === undefined);
  clearTimeout(lastResort);
  assert.deepEqual(builds(), []);
  assert.throws(() => process.kill(Number(readFileSync(pidFile, 'utf8')), 0), { code: 'ESRCH' });
});

test("auth.ts guards the URL, a server's own port is closed, and it ends when dev is killed", async () => {
  const auth = `export default (request: Request) => {
    console.error('asked at', request.url);
    return request.headers.get('authorization') === 'Bearer sesame' && { id: 'ali' };
  };`;
  await dev.after(() => project.write({ 'src/mcp/shop/auth.ts': auth }), /^Rebuilt/m);
  const ping = async (url: URL | string, authorization: string) => {
    const headers = {
      authorization,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body: '{"jsonrpc":"2.0","id":1,"method":"ping"}',
    });
    await response.text();
    return response.status;
  };
  assert.equal(await ping(dev.server('shop'), 'Bearer other'), 401);
  assert.equal(await ping(dev.server('shop'), 'Bearer sesame'), 200);
  const [, own = ''] = await dev.stderr.shows(/asked at (\S+)\n/);
  assert.equal(await ping(own, 'Bearer sesame'), 403);

  await dev.stop('SIGKILL');
  for (let tries = 0; await ping(own, '').catch(() => false); tries++) {
    assert.ok(tries < 1000, 'the server is still running');
    await delay(20);
  }
});
