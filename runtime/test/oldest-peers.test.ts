// The generated code on the oldest packages that a build accepts. Every other test has the newest.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { startHost, withoutChromium } from './support/app-host.ts';
import { build, repository, routec } from './support/build.ts';
import { modernCall } from './support/http.ts';
import { startIssuer } from './support/issuer.ts';
import { connectHttp, connectStdio, eras, listen, textOf } from './support/mcp.ts';

const project = 'testdata/oldest-peers';
const built = await build(project);

test('a server renders, checks input and limits a body', async (t) => {
  const file = join(built, 'portable/mcp/s.mjs');
  const server = await listen(file);
  t.after(server.close);
  for (const era of eras) {
    for (const { client, close } of [await connectStdio(file, { era }), await connectHttp(server, { era })]) {
      t.after(close);
      const greet = (name: string) => client.callTool({ name: 'greet', arguments: { name } });
      assert.equal(textOf(await greet('Ada')), 'Hello, Ada.');
      const refused = await greet('');
      assert.equal(refused.isError, true);
      // A bundler can drop this zod's English messages, which leaves only "Invalid input".
      assert.match(textOf(refused), /Too small/);
    }
  }
  const headers = { 'content-type': 'application/json', 'content-length': 6 << 20 };
  const sent = request(server.url, { method: 'POST', headers });
  sent.end('{}');
  const [response] = await once(sent, 'response');
  assert.equal(response.resume().statusCode, 413);
});

test('oauth() checks a token and its scopes', async (t) => {
  const issuer = await startIssuer();
  t.after(issuer.stop);
  const server = await listen(join(built, 'portable/mcp/guarded.mjs'), [], { ISSUER: issuer.url });
  t.after(server.close);
  const challenge = async (scope: string) => {
    const authorization = `Bearer ${await issuer.tokenFor('https://shop.example/mcp', scope)}`;
    const { status, headers } = await modernCall(server.url, 'refund', {}, { authorization });
    return `${status} ${headers['www-authenticate']}`;
  };
  assert.match(await challenge('orders:read'), /^403 .*scope="orders:write", resource_metadata=/);
  assert.match(await challenge('orders:write'), /^200/);
});

test('route tests get a client', async () => {
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const { stdout } = await promisify(execFile)(routec, ['test', join(repository, project)], { env });
  assert.match(stdout, /pass 1/);
});

test('an App mounts, and answers a call in the page', { skip: withoutChromium }, async (t) => {
  const dist = await build(`${project}/app`);
  const host = await startHost();
  t.after(host.close);
  const { client, close } = await connectStdio(join(dist, 'portable/mcp/s.mjs'));
  t.after(close);
  const app = await host.show(client, 'ui://s/counter.html');
  assert.match((await app.frame.locator('output').getAttribute('title')) ?? '', /^18\.0\.0/);
  const result = await app.call('counter.add', {});
  assert.ok(!result.isError, textOf(result));
  await app.frame.locator('output', { hasText: '1' }).waitFor();
});
