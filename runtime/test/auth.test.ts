// Scopes, and oauth() between the official client and a real issuer.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import {
  Client,
  InsufficientScopeError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { decodeJwt, importJWK, type JWK, type JWTPayload, SignJWT, UnsecuredJWT } from 'jose';
import { build } from './support/build.ts';
import { modernCall, post } from './support/http.ts';
import { newKey, newUser, startIssuer } from './support/issuer.ts';
import { connectHttp, connectStdio, type Era, eras, type Listening, listen, textOf } from './support/mcp.ts';
import { request } from './support/messages.ts';
import { freePort } from './support/postgres.ts';
import { run } from './support/process.ts';

const dist = await build('testdata/oauth');
const own = join(dist, 'portable/mcp/own.mjs');
const shop = join(dist, 'portable/mcp/shop.mjs');

const as = (scopes: unknown) => ({ 'x-actor': JSON.stringify({ id: 'ann', scopes }) });

async function listsOf(client: Client): Promise<string[]> {
  const { tools } = await client.listTools();
  const { prompts } = await client.listPrompts();
  const { resources } = await client.listResources();
  const { resourceTemplates } = await client.listResourceTemplates();
  return [...tools, ...prompts, ...resources, ...resourceTemplates].map(({ name }) => name).sort();
}

/** Each way to a route that needs the scope `read`, but for a subscription. */
const reads: ((client: Client) => Promise<unknown>)[] = [
  (client) => client.getPrompt({ name: 'brief', arguments: { topic: 'secret' } }),
  (client) => client.readResource({ uri: 'secret://ledger' }),
  (client) => client.readResource({ uri: 'secret://orders/1' }),
  (client) => client.readResource({ uri: 'ui://own/panel.html' }),
  (client) =>
    client.complete({ ref: { type: 'ref/prompt', name: 'brief' }, argument: { name: 'topic', value: '' } }),
  (client) =>
    client.complete({
      ref: { type: 'ref/resource', uri: 'secret://orders/{id}' },
      argument: { name: 'id', value: '' },
    }),
];

const subscribe = (client: Client, era: Era, uri: string) =>
  era === 'handshake' ? client.subscribeResource({ uri }) : client.listen({ resourceSubscriptions: [uri] });

const needs = (scopes: string) => (error: unknown) =>
  error instanceof InsufficientScopeError && error.requiredScope === scopes;

describe('scopes', () => {
  let server: Listening;
  before(async () => {
    server = await listen(own, ['--cors-origin', 'https://App.example:443/']);
  });
  after(() => server.close());

  for (const era of eras) {
    test(`${era}: a caller without them is told only which it needs`, async (t) => {
      const { client, close } = await connectHttp(server, { era, headers: as(['other']) });
      t.after(close);
      assert.deepEqual(await listsOf(client), ['notice', 'touch']);
      for (const read of [...reads, () => subscribe(client, era, 'secret://orders/1')]) {
        await assert.rejects(read(client), needs('read'));
      }
      await assert.rejects(client.callTool({ name: 'wipe', arguments: {} }), needs('read write'));
      await subscribe(client, era, 'open://notice');
      assert.doesNotMatch(server.stderr.text, /loaded wipe/);
    });
  }

  for (const era of eras) {
    test(`${era}: a caller gets the routes for which it has every scope`, async (t) => {
      const { client, close } = await connectHttp(server, { era, headers: as(['read']) });
      t.after(close);
      assert.deepEqual(await listsOf(client), ['brief', 'ledger', 'notice', 'order', 'panel', 'touch']);
      for (const read of reads) {
        assert.match(JSON.stringify(await read(client)), /secret/);
      }
      await subscribe(client, era, 'secret://ledger');
      assert.doesNotMatch(JSON.stringify(await client.readResource({ uri: 'secret://ledger' })), /public/);
      await assert.rejects(client.callTool({ name: 'wipe', arguments: {} }), needs('read write'));
    });
  }

  const wipe = (scopes: unknown, headers: object = { 'mcp-param-secret': 'x' }) =>
    modernCall(server.url, 'wipe', { arguments: { secretField: 'x' } }, { ...as(scopes), ...headers });

  test('the refusal comes before the check of parameter headers, which names a field', async () => {
    assert.match((await wipe('read write', {})).body, /secretField/);
    const { status, body, headers } = await wipe([], {});
    assert.equal(status, 403);
    assert.doesNotMatch(body, /secretField/);
    assert.match(headers['www-authenticate'], /^Bearer error="insufficient_scope", .*scope="read write"$/);
  });

  test("an actor's `scopes` may have any shape, and only whole names grant", async () => {
    for (const scopes of ['write  read', ['write', 7, null, 'read']]) {
      assert.match((await wipe(scopes)).body, /Wiped/);
    }
    const others = [
      undefined,
      null,
      true,
      3,
      '*',
      'read,write',
      'reader writer',
      ['read write'],
      { read: 1 },
    ];
    for (const scopes of others) {
      assert.equal((await wipe(scopes)).status, 403, JSON.stringify(scopes));
      assert.match((await modernCall(server.url, 'touch', {}, as(scopes))).body, /Touched/);
    }
  });

  test('a batch is refused whole, and a message that is damaged gets its usual error', async () => {
    const batch = [request(1, 'tools/call', { name: 'touch' }), request(2, 'tools/call', { name: 'wipe' })];
    assert.equal((await post(server.url, batch, as([]))).status, 403);
    for (const params of [{ uri: 5 }, { uri: 'secret://orders/%zz' }, { uri: 'none://x' }]) {
      const { body } = await post(server.url, request(1, 'resources/read', params), as([]));
      assert.match(body, /"error":\{"code":-32/);
    }
  });

  test('middleware sees the refusal, and cannot take the 403 away', async () => {
    const headers = { 'x-actor': JSON.stringify({ id: 'eve' }) };
    const { status, body } = await modernCall(server.url, 'wipe', { arguments: 5 }, headers);
    assert.equal(status, 403);
    assert.doesNotMatch(body, /Forgiven/);
    await server.stderr.shows(/eve was refused tool:own\/wipe/);
  });

  test('--cors-origin opens the server to that origin alone', async () => {
    const origin = 'https://app.example';
    const asked = { 'access-control-request-method': 'POST', 'access-control-request-headers': 'x-actor' };
    const preflight = (from: string) =>
      fetch(server.url, { method: 'OPTIONS', headers: { origin: from, ...asked } });
    const allowed = await preflight(origin);
    assert.equal(allowed.status, 204);
    assert.equal(allowed.headers.get('access-control-allow-headers'), 'x-actor');
    const { status, headers } = await wipe([], { origin });
    assert.equal(status, 403);
    assert.equal(headers['access-control-allow-origin'], origin);
    assert.match(headers['access-control-expose-headers'], /WWW-Authenticate/);
    for (const other of ['http://app.example', 'https://app.example:8443', 'null', 'http://localhost:1']) {
      const refused = await preflight(other);
      assert.ok(!refused.ok && !refused.headers.has('access-control-allow-origin'), other);
    }
    assert.match((await wipe('read write', { origin, host: 'other.example' })).body, /Invalid Host/);
  });

  test('on stdio and the command line they do not apply, and no request can name an actor', async (t) => {
    const { client, close } = await connectStdio(own);
    t.after(close);
    assert.equal((await listsOf(client)).length, 7);
    const _meta = { 'routec/actor': { id: 'ann' } };
    assert.equal(textOf(await client.callTool({ name: 'touch', _meta })), 'Touched by undefined.');
    const command = run(join(dist, 'portable/bin/guarded.mjs'), ['wipe', '--secret-field', 'x']);
    await command.exited;
    assert.match(command.stdout.text, /Wiped/, command.stderr.text);
  });
});

test('a set token leaves /.well-known/ to auth.ts, which cannot admit a request there', async (t) => {
  const server = await listen(own, [], { ROUTEC_HTTP_TOKEN: 'token' });
  t.after(server.close);
  assert.equal(await (await fetch(new URL('/.well-known/own', server.url))).text(), 'public');
  assert.equal((await fetch(new URL('/.well-known/other', server.url), { headers: as([]) })).status, 404);
  assert.equal((await modernCall(server.url, 'touch', {}, as([]))).status, 401);
});

test('with no auth.ts, an HTTP caller has no scopes, and not every page may call', async (t) => {
  const file = join(dist, 'portable/mcp/bare.mjs');
  const server = await listen(file);
  t.after(server.close);
  const { status, headers } = await modernCall(server.url, 'locked', {}, { origin: 'http://localhost:1' });
  assert.equal(status, 403);
  assert.match(headers['www-authenticate'], /insufficient_scope/);
  assert.equal(headers['access-control-allow-origin'], undefined);
  await run(file, ['--http', '0', '--cors-origin', '*']).stderr.shows(/any web page could call every tool/);
});

describe('oauth()', () => {
  let issuer: Awaited<ReturnType<typeof startIssuer>>;
  let server: Awaited<ReturnType<typeof serve>>;
  before(async () => {
    issuer = await startIssuer();
    server = await serve({ scopes: ['orders:read'] });
  });
  after(() => Promise.all([server.close(), issuer.stop()]));

  async function serve(options: object = {}) {
    const port = await freePort();
    const OAUTH = JSON.stringify({
      issuer: issuer.url,
      audience: `http://127.0.0.1:${port}/mcp`,
      ...options,
    });
    const server = await listen(shop, ['--http', String(port)], { OAUTH });
    const call = (token: string) =>
      modernCall(server.url, 'whoami', {}, { authorization: `Bearer ${token}` });
    return { ...server, call, audience: server.url.href };
  }

  const sign = async (claims: JWTPayload, key: JWK, kid = key.kid) =>
    new SignJWT(claims).setProtectedHeader({ alg: 'ES256', kid }).sign(await importJWK(key));

  for (const era of eras) {
    test(`${era}: the official client logs in, and steps up`, async (t) => {
      const user = newUser();
      const mode = era === '2026-07-28' ? { pin: era } : 'legacy';
      const newClient = () => new Client({ name: 'host', version: '1' }, { versionNegotiation: { mode } });
      const newTransport = () =>
        new StreamableHTTPClientTransport(server.url, { authProvider: user.provider });
      let transport = newTransport();
      await assert.rejects(newClient().connect(transport), UnauthorizedError);
      await transport.finishAuth(user.answer);

      const client = newClient();
      transport = newTransport();
      await client.connect(transport);
      t.after(() => client.close());
      const listed = async () => (await client.listTools()).tools.map(({ name }) => name);
      assert.deepEqual(await listed(), ['whoami']);
      const { structuredContent } = await client.callTool({ name: 'whoami' });
      assert.deepEqual(structuredContent, { id: 'ann', scopes: ['orders:read'], tenant: 'acme' });

      await assert.rejects(client.callTool({ name: 'refund' }), UnauthorizedError);
      await transport.finishAuth(user.answer);
      assert.equal(textOf(await client.callTool({ name: 'refund' })), 'Refunded.');
      assert.deepEqual(await listed(), ['refund', 'whoami']);
      assert.deepEqual(user.asked, ['orders:read', 'orders:read orders:write']);
    });
  }

  test('a 403 says where the metadata is', async () => {
    const { status, headers } = await server.call(await issuer.tokenFor(server.audience, 'orders:write'));
    assert.equal(status, 403);
    const metadata = new URL('/.well-known/oauth-protected-resource/mcp', server.url);
    assert.ok(headers['www-authenticate'].endsWith(`scope="orders:read", resource_metadata="${metadata}"`));
  });

  test('a token that is not for here and now gets 401 and the challenge', async () => {
    const good = await issuer.tokenFor(server.audience);
    const claims = decodeJwt(good);
    const [key] = issuer.keys as [JWK];
    issuer.lifetime = 1;
    const brief = await issuer.tokenFor(server.audience);
    issuer.lifetime = 600;
    await delay((decodeJwt(brief).exp as number) * 1000 - Date.now() + 20);
    const shared = new SignJWT(claims).setProtectedHeader({ alg: 'HS256', kid: key.kid });
    const refused: [string, RegExp][] = [
      [await issuer.tokenFor('https://other.example/mcp'), /'aud'/],
      [brief, /expired/],
      [new UnsecuredJWT(claims).encode(), /'alg'/],
      [await shared.sign(new TextEncoder().encode(key.x)), /'alg'/],
      [await sign(claims, await newKey(), key.kid), /signature/],
      [await sign(claims, await newKey()), /no applicable key/],
      [await sign({ ...claims, iss: 'https://other.example' }, key), /'iss'/],
      [await sign({ ...claims, exp: undefined }, key), /'exp'/],
      [await sign({ ...claims, nbf: claims.exp }, key), /'nbf'/],
      [await sign({ ...claims, sub: undefined, client_id: undefined }, key), /no subject/],
      [await sign({ ...claims, cnf: { jkt: 'x' } }, key), /bound/],
      ['opaque', /Invalid Compact JWS/],
    ];
    for (const [token, reason] of refused) {
      const { status, headers } = await server.call(token);
      assert.equal(status, 401, String(reason));
      assert.match(headers['www-authenticate'], /^Bearer error="invalid_token".*resource_metadata=/);
      assert.match(headers['www-authenticate'], reason);
    }
    for (const token of [good, await sign({ ...claims, scope: undefined, scp: ['orders:read'] }, key)]) {
      assert.match((await server.call(token)).body, /"id":"service"/);
    }
  });

  test('a new key is taken up, and a withdrawn one is dropped with it', async () => {
    const old = await issuer.tokenFor(server.audience);
    issuer.setKeys(await newKey(), await newKey());
    const fresh = await issuer.tokenFor(server.audience);
    await until(async () => (await server.call(fresh)).status === 200);
    const unnamed = new SignJWT(decodeJwt(fresh)).setProtectedHeader({ alg: 'ES256' });
    assert.equal((await server.call(await unnamed.sign(await importJWK(issuer.keys[1] as JWK)))).status, 200);

    issuer.paths.length = 0;
    const answers = await Promise.all(Array.from({ length: 30 }, () => server.call(old)));
    assert.deepEqual([...new Set(answers.map(({ status }) => status))], [401]);
    assert.ok(issuer.paths.length < 10, `the issuer got ${issuer.paths.length} requests`);
  });

  test('it fails closed while the issuer is down, and recovers', async (t) => {
    await issuer.stop();
    const cold = await serve();
    t.after(cold.close);
    const claims = { iss: issuer.url, aud: cold.audience, sub: 'ann', exp: 2 ** 32, scope: 'orders:read' };
    const token = await sign(claims, issuer.keys[0] as JWK);
    const { status } = await cold.call(token);
    const metadata = await fetch(new URL('/.well-known/oauth-protected-resource/mcp', cold.url));
    await issuer.start();
    assert.equal(status, 503);
    await cold.stderr.shows(/cannot use the issuer .*ECONNREFUSED/);
    assert.deepEqual(await metadata.json(), {
      resource: cold.audience,
      authorization_servers: [issuer.url],
      scopes_supported: ['orders:read', 'orders:write'],
    });
    await until(async () => (await cold.call(token)).status === 200);
  });

  test('an issuer that is spelled otherwise is named in the log', async (t) => {
    const misnamed = await serve({ issuer: `${issuer.url}/` });
    t.after(misnamed.close);
    assert.equal((await misnamed.call(await issuer.tokenFor(misnamed.audience))).status, 503);
    await misnamed.stderr.shows(/it calls itself "http:\S+\d", and `issuer` must be exactly that/);
  });

  test('an option that is missing stops the server', async () => {
    const { exited, stderr } = run(shop, ['--http', '0'], { OAUTH: JSON.stringify({ issuer: issuer.url }) });
    await exited;
    assert.match(stderr.text, /oauth\(\) needs `audience` to be the server's public URL/);
    assert.doesNotMatch(stderr.text, /listening/);
  });
});

async function until(holds: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; !(await holds()); tries++) {
    assert.ok(tries < 100, 'it never came to hold');
    await delay(100);
  }
}
