// Built servers that share a PostgreSQL database, under a client that sends each request to the next of them.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { build, repository, routec, scratch } from './support/build.ts';
import { launch } from './support/context.ts';
import { post } from './support/http.ts';
import { connectHttp, type Era, eras, listen, textOf } from './support/mcp.ts';
import { initialize, request } from './support/messages.ts';
import { password, sql, startPostgres, withoutPostgres } from './support/postgres.ts';
import { eventually, run } from './support/process.ts';

// Each server and each scratch directory listens for the end of this process.
process.setMaxListeners(20);

describe('replicas', { skip: withoutPostgres }, async () => {
  const [dist, postgres] = await Promise.all([build('testdata/replicas'), startPostgres()]);
  const file = join(dist, 'portable/mcp/board.mjs');
  const env = { ROUTEC_STORE: postgres.url };
  const servers = await Promise.all([1, 2, 3].map(() => listen(file, [], env)));
  after(() => Promise.all([postgres, ...servers].map((one) => one.close())));

  async function connect(t, era: Era, user: string) {
    let turn = 0;
    const versionNegotiation = { mode: era === 'handshake' ? 'legacy' : { pin: era } };
    const client = new Client(
      { name: 'test', version: '1' },
      { capabilities: { elicitation: {} }, versionNegotiation },
    );
    const streams = [];
    const transport = new StreamableHTTPClientTransport(servers[0].url, {
      requestInit: { headers: { 'x-user': user } },
      async fetch(_url, init) {
        const response = await fetch(servers[turn++ % servers.length].url, init);
        streams.push(init.method);
        return response;
      },
    });
    await client.connect(transport);
    await eventually(() => era !== 'handshake' || streams.includes('GET'));
    t.after(() => client.close());
    const call = (name: string, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, options);
    return { client, transport, call };
  }

  for (const era of eras) {
    test(`${era}: any replica has an actor's state and notices, and no other's`, async (t) => {
      const [ann, bob] = await Promise.all([connect(t, era, `ann ${era}`), connect(t, era, `bob ${era}`)]);
      const notes = ['a', 'b', 'c'];
      for (const note of notes) {
        assert.equal(textOf(await ann.call('pin', { note })), 'pinned');
      }
      for (const _ of servers) {
        assert.deepEqual((await ann.call('show')).structuredContent, { notes, notices: notes });
        assert.deepEqual((await bob.call('show')).structuredContent, { notes: [], notices: [] });
      }
    });

    test(`${era}: each answer finds its question, from any replica`, async (t) => {
      const { client, call } = await connect(t, era, 'ann');
      client.setRequestHandler('elicitation/create', ({ params }) => ({
        action: 'accept',
        content: { word: params.message.toUpperCase() },
      }));
      assert.equal(textOf(await call('ask', { topic: 'alone' })), 'ALONE 1, ALONE 2');
      const results = await Promise.all(['a', 'b', 'c'].map((topic) => call('ask', { topic })));
      assert.deepEqual(results.map(textOf), ['A 1, A 2', 'B 1, B 2', 'C 1, C 2']);
    });

    test(`${era}: a change on any replica reaches its subscribers, once`, async (t) => {
      const { client, call } = await connect(t, era, 'ann');
      const heard = [];
      let lists = 0;
      client.setNotificationHandler('notifications/resources/updated', ({ params }) =>
        heard.push(params.uri),
      );
      client.setNotificationHandler('notifications/tools/list_changed', () => lists++);
      const uris = ['board://a', `board://${'long'.repeat(2040)}`, 'board://c'];
      if (era === 'handshake') {
        for (const uri of [...uris, 'board://dropped']) {
          await client.subscribeResource({ uri });
        }
        await client.unsubscribeResource({ uri: 'board://dropped' });
      } else {
        await client.listen({ toolsListChanged: true, resourceSubscriptions: uris });
      }
      for (const [n, uri] of uris.entries()) {
        await call('touch', { uris: ['board://dropped', uri] });
        await eventually(() => heard.length > n && lists > n);
      }
      assert.deepEqual([heard, lists], [uris, 3]);
    });

    test(`${era}: a call is cancelled`, async (t) => {
      const { call } = await connect(t, era, 'ann');
      const count = (word: string) =>
        servers.flatMap(({ stderr }) => stderr.text.match(new RegExp(word, 'g')) ?? []).length;
      const before = count('cancelled');
      const controller = new AbortController();
      const calling = call('wait', {}, { signal: controller.signal });
      await eventually(() => count('waiting\n') > before);
      controller.abort();
      await assert.rejects(calling);
      await eventually(() => count('cancelled') > before);
    });
  }

  test("a session's log level holds on every replica", async (t) => {
    const { client, call } = await connect(t, 'handshake', 'ann');
    let logs = 0;
    client.setNotificationHandler('notifications/message', () => logs++);
    for (const [level, expected] of [
      ['error', 0],
      ['info', 3],
      ['error', 3],
    ]) {
      await client.setLoggingLevel(level);
      for (const _ of servers) {
        await call('show');
      }
      assert.equal(logs, expected);
    }
  });

  const open = async () => (await post(servers[0].url, initialize(1))).headers['mcp-session-id'];
  const pings = (id: string, user = 'ann', among = servers) =>
    Promise.all(
      among.map(
        async ({ url }) =>
          (await post(url, request(2, 'ping'), { 'mcp-session-id': id, 'x-user': user })).status,
      ),
    );

  test("a session is its actor's alone, and ends on every replica", async () => {
    const id = await open();
    assert.deepEqual(await pings(id, 'bob'), [404, 404, 404]);
    assert.deepEqual(await pings(id), [200, 200, 200]);
    assert.deepEqual(await pings(id, 'bob'), [404, 404, 404]);
    await fetch(servers[1].url, { method: 'DELETE', headers: { 'mcp-session-id': id } });
    assert.deepEqual(await pings(id), [404, 404, 404]);
  });

  test('a session that was not used for a week ends, and a huge one never begins', async () => {
    const id = await open();
    await sql(
      postgres.url,
      "UPDATE routec_team_board.sessions SET used = now() - interval '8 days' WHERE id = $1",
      [id],
    );
    await open();
    assert.deepEqual(await pings(id), [404, 404, 404]);
    const clientInfo = { name: 'x'.repeat(300_000), version: '1' };
    assert.equal((await post(servers[0].url, initialize(1, { clientInfo }))).status, 413);
  });

  test('a command uses the database, and then ends', async () => {
    const pin = () => launch(join(dist, 'portable/bin/team-board.mjs'), ['pin'], { env, node: 'node' });
    assert.deepEqual([(await pin()).stdout, (await pin()).stdout], ['1\n', '2\n']);
  });

  test('route tests keep out of the database', async () => {
    const url = await postgres.database();
    const options = { env: { ...process.env, ROUTEC_STORE: url, NODE_TEST_CONTEXT: undefined } };
    const { stdout } = await promisify(execFile)(
      routec,
      ['test', join(repository, 'testdata/replicas')],
      options,
    );
    assert.match(stdout, /keeps each actor apart/);
    assert.deepEqual(await sql(url, "SELECT FROM pg_namespace WHERE nspname LIKE 'routec%'"), []);
  });

  test('with no address, a server on loopback says that it is alone, and a deployment is refused', async (t) => {
    const directory = scratch();
    const local = { ROUTEC_STATE_DIR: directory, PATH: join(process.execPath, '..') };
    const server = await listen(file, [], local);
    t.after(server.close);
    assert.match(server.stderr.text, /ROUTEC_STORE is not set, so state and tasks stay on this machine/);
    const { client, close } = await connectHttp(server);
    t.after(close);
    assert.equal(textOf(await client.callTool({ name: 'pin', arguments: { note: 'a' } })), 'pinned');
    assert.ok(existsSync(join(directory, 'team-board/state')));

    for (const refused of [
      run(file, ['--http', '0.0.0.0:0'], local),
      run(file, ['--http', '0'], { ...local, NODE_ENV: 'production' }),
    ]) {
      assert.equal(await refused.exited, 1);
      assert.match(refused.stderr.text, /each replica would keep its own state/);
    }
    const alone = await listen(file, [], { ...local, NODE_ENV: 'production', ROUTEC_STORE: 'local' });
    t.after(alone.close);
    assert.doesNotMatch(alone.stderr.text, /ROUTEC_STORE/);
  });

  test('without its database a replica is not ready, keeps the sessions that it has, and recovers', async (t) => {
    const readiness = async ({ url }) => (await fetch(new URL('/readyz', url))).status;
    const id = await open();
    assert.equal(await readiness(servers[0]), 200);
    await postgres.stop();
    const newcomer = await listen(file, [], env);
    t.after(newcomer.close);
    const both = [servers[0], newcomer];
    assert.deepEqual(await Promise.all(both.map(readiness)), [503, 503]);
    assert.deepEqual(await pings(id, 'ann', both), [200, 503]);
    await postgres.start();
    assert.deepEqual(await pings(id, 'ann', both), [200, 200]);
    assert.deepEqual(await Promise.all(both.map(readiness)), [200, 200]);
    for (const { stderr } of both) {
      assert.match(stderr.text, /waiting for the database/);
      assert.ok(!stderr.text.includes(password));
    }
  });
});
