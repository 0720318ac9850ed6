// Follows the README, the tutorial and the guides word for word, with routec from a release archive.
// The monorepo guide needs Bazel, and is followed by tools/e2e/monorepo_guide_test.go.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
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
import { receiveOtlp } from '../support/otlp.ts';
import { freePort, sql, startPostgres, withoutPostgres } from '../support/postgres.ts';
import { type Block, blocksOf, Reader } from '../support/reader.ts';
import { environmentWith, installRelease } from '../support/release.ts';

const bin = installRelease();

function newReader(t: TestContext, env: NodeJS.ProcessEnv = {}): Reader {
  const reader = new Reader({ ...environmentWith(bin), ...env });
  t.after(() => reader.close());
  return reader;
}

/** The page's blocks, with what the test has set up in place of each address that the page gives. */
function withAddresses(page: string, addresses: Record<string, string>): Block[] {
  const blocks = blocksOf(page);
  for (const [given, real] of Object.entries(addresses)) {
    const naming = blocks.filter(({ text }) => text.includes(given));
    assert.notEqual(
      naming.length,
      0,
      `${page} no longer has ${given}, and may name an address of someone else's`,
    );
    for (const block of naming) {
      block.text = block.text.replaceAll(given, real);
    }
  }
  return blocks;
}

/** The Node on PATH may be the oldest that routec supports, and some pages ask for a newer one. */
function useNewerNode(): Block {
  const folder = scratch();
  symlinkSync(process.execPath, join(folder, 'node'));
  return { language: 'sh', text: `PATH='${folder}':$PATH` };
}

/** Puts the real Claude Code on PATH, with an empty home and no network. */
function installClaude(): void {
  const bare = `env -i HOME='${scratch()}' PATH="$PATH" '${programOf(hosts.claude)}'`;
  const isolation = isolated.map((word) => `'${word}'`).join(' ');
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\nexec unshare ${isolation} ${bare} "$@"\n`, { mode: 0o755 });
}

test('the README', async (t) => {
  // gazelle_ext/readme_test.go checks the BUILD file.
  const [route, _build, check, output, start] = withAddresses('README.md', { '~/': './' }).filter(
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

  'keep-state.md': (t, page) => newReader(t).follow([useNewerNode(), ...blocksOf(page)]),

  async 'protect-tools.md'(t, page) {
    const issuer = await startIssuer();
    t.after(issuer.stop);
    const address = `127.0.0.1:${await freePort()}`;
    await newReader(t, { ISSUER: issuer.url }).follow(withAddresses(page, { '127.0.0.1:3000': address }));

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
  await newReader(t).follow(withAddresses('docs/openapi.md', { 'https://shop.example': address }));
  assert.deepEqual(requests, ['GET /v1/orders/7 Bearer your-token']);
});

const withoutImageTools =
  ['skopeo', 'umoci'].some((program) => spawnSync(program, ['--version']).error) &&
  process.env.CI !== 'true' &&
  'skopeo or umoci is not on PATH';

test('docs/deploying.md', { skip: withoutPostgres || withoutImageTools }, async (t) => {
  const [postgres, issuer, otlp] = await Promise.all([
    startPostgres(),
    startIssuer(['notes:write']),
    receiveOtlp(),
  ]);
  const reader = newReader(t);
  t.after(() => Promise.all([postgres.close(), issuer.stop()]));
  const address = `127.0.0.1:${await freePort()}`;
  const blocks = withAddresses('docs/deploying.md', {
    'postgres://notes:secret@db.internal/notes': postgres.url,
    'https://id.example.com': issuer.url,
    'http://collector.internal:4318': otlp.env.OTEL_EXPORTER_OTLP_ENDPOINT,
    'docker://node:22-slim': 'oci:../base:latest',
    'docker://$REGISTRY': 'oci:../registry',
    '0.0.0.0:8080': address,
    'portable/mcp': 'dist/portable/mcp',
  });
  // No container is run, so the base needs only a file where its Node would be.
  const makeBase = `mkdir -p registry root/bin && cp /bin/true root/bin/node
    umoci init --layout base && umoci new --image base
    umoci insert --rootless --image base root / && umoci config --image base --config.env PATH=/bin`;
  await reader.follow([useNewerNode(), { language: 'sh', text: makeBase }, ...blocks]);

  const authorization = `Bearer ${await issuer.tokenFor('https://notes.example.com/mcp', 'notes:write')}`;
  const url = new URL(`http://${address}/mcp`);
  await modernCall(url, 'notes_add', { arguments: { text: 'Deployed.' } }, { authorization });
  assert.deepEqual(await sql(postgres.url, 'select text from notes'), [{ text: 'Deployed.' }]);
});
