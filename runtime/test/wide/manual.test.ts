// Follows the README, the tutorial and the guides word for word, with routec from a release archive.
// The monorepo guide needs Bazel, and is followed by tools/e2e/monorepo_guide_test.go.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { cpSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { programOf } from '../hosts/support/host.ts';
import { hosts } from '../hosts/support/hosts.ts';
import { isolated, play, whyNotIsolated } from '../hosts/support/session.ts';
import { startHost, withoutChromium } from '../support/app-host.ts';
import { repository, scratch } from '../support/build.ts';
import { modernCall } from '../support/http.ts';
import { startIssuer } from '../support/issuer.ts';
import { connectStdio } from '../support/mcp.ts';
import { freePort } from '../support/postgres.ts';
import { type Block, blocksOf, Reader } from '../support/reader.ts';
import { environmentWith, installRelease } from '../support/release.ts';

const bin = installRelease();

function newReader(t: TestContext, env: NodeJS.ProcessEnv = {}): Reader {
  const reader = new Reader({ ...environmentWith(bin), ...env });
  t.after(() => reader.close());
  return reader;
}

/** The page's blocks, with an address on loopback in place of the one that it gives. */
function withAddress(page: string, given: string, real: string): Block[] {
  return blocksOf(page).map((block) => ({ ...block, text: block.text.replaceAll(given, real) }));
}

/** Puts the real Claude Code on PATH, with an empty home and no network. */
function installClaude(): void {
  const bare = `env -i HOME='${scratch()}' PATH="$PATH" '${programOf(hosts.claude)}'`;
  const isolation = isolated.map((word) => `'${word}'`).join(' ');
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\nexec unshare ${isolation} ${bare} "$@"\n`, { mode: 0o755 });
}

test('the README', async (t) => {
  // gazelle_ext/readme_test.go checks the BUILD file.
  const [route, _build, check, output, start] = blocksOf('README.md').filter(
    ({ flag }) => flag !== 'untested',
  );
  const reader = newReader(t);
  await reader.follow([start, route]);
  reader.write('src/prices.ts', 'export const priceOf = (item: string) => item.length;');
  await reader.follow([{ language: 'sh', text: 'routec check && routec contract snapshot' }]);
  reader.write('src/prices.ts', 'export const priceOf = (item: string) => fetch(item);');
  await reader.follow([check, output]);
});

test('the tutorial', { skip: whyNotIsolated() }, async (t) => {
  installClaude();
  const reader = newReader(t);
  await reader.follow(blocksOf('docs/tutorial.md'));

  const { results, files } = await play('claude', {
    plugin: join(reader.directory, 'dist/claude'),
    steps: [
      { server: 'main', tool: 'bump', input: { current: '1.4.2', change: 'feature' } },
      { shell: 'touch denied && npm publish --dry-run' },
      { shell: 'touch allowed' },
    ],
  });
  assert.match(results[0].text, /1\.5\.0/);
  assert.match(results[1].text, /Only CI publishes/);
  assert.deepEqual(Object.keys(files), ['allowed']);
});

/** The guides that need more than their own blocks. */
const guides: Record<string, (t: TestContext, page: string) => Promise<void>> = {
  async 'add-an-app.md'(t, page) {
    const reader = newReader(t);
    await reader.follow(blocksOf(page));
    await t.test('its App works in Chromium', { skip: withoutChromium }, async (t) => {
      const host = await startHost();
      t.after(host.close);
      const server = await connectStdio(join(reader.directory, 'dist/portable/mcp/main.mjs'));
      t.after(server.close);
      const { frame, run, problems } = await host.show(server.client, 'ui://main/summary.html');
      await run('count', { text: 'one two\nthree' });
      await frame.getByText('3 words').waitFor();
      await frame.getByRole('button').click();
      await frame.getByText('The first line has 2.').waitFor();
      assert.deepEqual(problems, []);
    });
  },

  async 'keep-state.md'(t, page) {
    // The page asks for a Node with SQLite, and the one on PATH may be the oldest that routec supports.
    const newer = scratch();
    symlinkSync(process.execPath, join(newer, 'node'));
    await newReader(t).follow([{ language: 'sh', text: `PATH='${newer}':$PATH` }, ...blocksOf(page)]);
  },

  async 'protect-tools.md'(t, page) {
    const issuer = await startIssuer();
    t.after(issuer.stop);
    const address = `127.0.0.1:${await freePort()}`;
    await newReader(t, { ISSUER: issuer.url }).follow(withAddress(page, '127.0.0.1:3000', address));

    const url = new URL(`http://${address}/mcp`);
    const refund = async (scope: string) => {
      const authorization = `Bearer ${await issuer.tokenFor(url.href, scope)}`;
      return modernCall(url, 'refund', { arguments: { order: 7 } }, { authorization });
    };
    assert.match((await refund('orders:write')).body, /Refunded order 7/);
    assert.equal((await refund('orders:read')).status, 403);
  },
};

for (const name of readdirSync(join(repository, 'docs/guides'))) {
  const page = `docs/guides/${name}`;
  test(page, (t) => guides[name]?.(t, page) ?? newReader(t).follow(blocksOf(page)));
}

test('docs/migrating.md', async (t) => {
  const reader = newReader(t);
  const fixture = join(repository, 'testdata/first-sdk');
  cpSync(join(fixture, 'original/src'), join(reader.directory, 'src'), { recursive: true });
  cpSync(join(fixture, 'port/tsconfig.json'), join(reader.directory, 'tsconfig.json'));
  reader.write('package.json', '{"type": "module"}');
  const before = 'npm install @modelcontextprotocol/sdk@1.32 zod@3 typescript @types/node@22';
  await reader.follow([{ language: 'sh', text: before }, ...blocksOf('docs/migrating.md')]);
});

test('docs/openapi.md', async (t) => {
  const requests: string[] = [];
  const api = createServer(({ method, url, headers }, response) => {
    requests.push(`${method} ${url} ${headers.authorization}`);
    response.end();
  });
  await once(api.listen(0, '127.0.0.1'), 'listening');
  t.after(() => api.close());
  const address = `http://127.0.0.1:${(api.address() as AddressInfo).port}`;
  await newReader(t).follow(withAddress('docs/openapi.md', 'https://shop.example', address));
  assert.deepEqual(requests, ['GET /v1/orders/7 Bearer your-token']);
});
