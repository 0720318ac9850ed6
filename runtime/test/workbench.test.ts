// The Workbench in Chromium, on a project that the tests edit as they go.

import assert from 'node:assert/strict';
import { copyFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import type { Page } from 'playwright-core';
import { withoutChromium } from './support/app-host.ts';
import { type Dev, editable } from './support/dev.ts';
import { useWorkbench } from './support/workbench.ts';

describe('the Workbench', { skip: withoutChromium }, () => {
  const project = editable('testdata/dev', 'testdata/workbench');
  const bench = useWorkbench(project);
  const { errors, shows, field, press, tab, visit, edit, open, runWith } = bench;
  let dev: Dev;
  let page: Page;

  before(() => {
    ({ dev, page } = bench);
  });

  test('it lets in only its own page, with the token', async () => {
    const status = (path: string, headers = {}, method = 'GET') =>
      new Promise((resolve, reject) => {
        const done = (response: IncomingMessage) => resolve(response.destroy().statusCode);
        request(new URL(path, dev.page), { method, headers }, done).on('error', reject).end();
      });
    const { search, origin } = dev.page;
    assert.equal(await status(`/api/catalog${search}`, { origin }), 200);
    assert.equal(await status(`/api/catalog${search}`, { origin: 'http://localhost:1' }), 403);
    assert.equal(await status(`/api/catalog${search}`, { origin: 'null' }), 403);
    assert.equal(await status(`/${search}`, { host: 'rebound.example' }), 403);
    assert.equal(await status('/api/catalog?token=wrong'), 403);
    for (const path of ['/api/mcp', '/api/command', '/api/event', '/api/markdown', '/mcp/shop']) {
      assert.equal(await status(path, {}, 'POST'), 403, path);
    }
    assert.equal(await status(`/api/source${search}&route=cli:stock&path=src/cli/stock.ts`), 200);
    assert.equal(await status(`/api/source${search}&route=cli:stock&path=agent-bundle.config.ts`), 404);
    assert.equal(await status('/preview/wrong/apps/shop/counter'), 404);
    await shows('Built in');
    assert.doesNotMatch(page.url(), /token/);
  });

  test('a form from the schema runs a tool, and shows all text as text', async () => {
    await open('tool pack');
    await shows('Packs <img src=x');
    await page.keyboard.insertText('<img src=y>');
    await field('fragile').selectOption('true');
    await press('Add to tags');
    await page.keyboard.insertText('glass');
    await field('Kind of by').selectOption('post');
    await field('speed').selectOption('fast');
    await press('Run');
    await page.locator('.prose strong', { hasText: '<img src=y>' }).waitFor();
    assert.match(await page.locator('.took').innerText(), /^[\d.]+ m?s/);
    await tab('MCP result');
    assert.deepEqual(JSON.parse(await page.locator('.outcome .code').innerText()).structuredContent, {
      label: '<img src=y>',
      weight: 2,
      fragile: true,
      tags: ['glass'],
      by: { kind: 'post', speed: 'fast' },
    });

    await field('weight').fill('10');
    await page.keyboard.press('Enter');
    await shows('invalid-input');
    await tab('Schemas');
    await shows('address.city');
    await page.keyboard.press('ArrowRight');
    await shows('export default function Pack');
    await page.keyboard.press('ArrowRight');
    await shows('Claude Code shows');
    assert.equal(await page.locator('main img').count(), 0);
  });

  test('it runs resources, prompts, commands and scripts, and holds a route to its contract', async () => {
    await runWith('shelf', 'top/left');
    await shows('Shelf top/left');
    await runWith('sell', '4');
    await shows('Sell 5');
    await runWith('stock', '$(tea) --json');
    await shows('No $(tea) --json left');
    await runWith('echo', '');
    await page.keyboard.insertText('a b');
    await page.keyboard.press('Enter');
    await shows('Echo a b');
    await runWith('cheat', 'large');
    await shows('contract-mismatch');
  });

  test('a form takes a union, a record, and a list in a URI', async () => {
    await open('cli/pay');
    await field('Kind of The input').selectOption('card');
    await field('pin').fill('1234');
    await press('Run');
    await shows('Paid {"by":"card","pin":1234}');
    await open('cli/tally');
    await field('The input').fill('{"tea": 2}');
    await press('Run');
    await shows('Tallied {"tea":2}');
    await open('aisle');
    for (const tag of ['a,b', 'c']) {
      await press('Add to tag');
      await page.keyboard.insertText(tag);
    }
    await press('Read');
    await shows('Aisle of a,b and c');
  });

  test('it shows progress, cancels, and answers a question', async () => {
    await runWith('tools/wait', 'never');
    await shows('1 of 4 · Waiting for the file');
    await press('Cancel');
    await dev.stderr.shows(/wait was cancelled/);
    await runWith('tools/order', '');
    await field('size').fill('small');
    await page.keyboard.press('Enter');
    await shows('small of the first edition');
  });

  test("the simulator shows each host's answer", async () => {
    await open('tool/before');
    await press('Send to every host');
    await shows(/"permissionDecision": "deny"/);
    await shows(/"permission": "deny"/);
    const payload = field('The payload of claude');
    await payload.fill((await payload.inputValue()).replace('"ls"', '"open sesame"'));
    await press('Send to claude');
    await shows('No decision and no context');
  });

  test('the simulator starts the shared runtime once', async () => {
    await open('session/start');
    await press('Send to claude');
    await shows('Opened by shared');
    assert.match(await page.locator('.took').innerText(), /with start-up/);
    await press('Send to claude');
    await shows('Opened by shared');
    assert.doesNotMatch(await page.locator('.took').innerText(), /with start-up/);
  });

  test('an App runs in a sandbox, with its capabilities, and follows edits', async () => {
    await open('apps/counter');
    const app = page.frameLocator('iframe');
    await app.getByText('Total 0, call waiting').waitFor();
    assert.equal(await app.locator('p').evaluate(() => window.origin), 'null');
    await page.locator('summary', { hasText: 'available' }).click();
    await field('amount').fill('3');
    await press('Act');
    await field('weight').fill('');
    await press('Run and show');
    await app.getByText('Total 3, call done').waitFor();

    await press('Switch between light and dark');
    await app.locator('html[data-theme=dark]').waitFor();
    assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), 'dark');
    edit('src/mcp/shop/apps/counter.tsx', 'Total {', 'Sum {');
    await app.getByText('Sum 0, call done').waitFor();
  });

  test("the preview shows an App's messages and errors", async () => {
    await page.frameLocator('iframe').getByRole('button').click();
    await shows('One tea, please');
    edit('src/mcp/shop/apps/counter.tsx', 'export default', "throw new Error('No power');\nexport default");
    await shows('Uncaught Error: No power');
    assert.deepEqual(errors.splice(0), ['No power']);
    await press('Run and show');
    await press('Cancel');
    await shows('Cancelled');
  });

  test('an edit shows in the problems, the contract and the graph', async () => {
    await visit('Contract');
    await shows('No contract is committed');
    copyFileSync(join(project.dir, 'dist/contract.json'), join(project.dir, 'contract.json'));
    await shows('No changes');

    edit('src/cli/stock.ts', 'z.string()', 'z.string(');
    await page.getByRole('link', { name: 'See the problems' }).click();
    await shows(/^src\/cli\/stock\.ts:3:\d+$/);
    edit('src/cli/stock.ts', 'z.string(', 'z.string().optional()');
    await shows('Rebuilt in');
    await visit('Contract');
    await page.locator('.card', { hasText: 'widening' }).getByRole('link', { name: 'cli:stock' }).waitFor();
    await visit('Graph');
    await shows('rebuilt 1 of 6 entries');
    assert.deepEqual(await page.getByLabel('The whole build').locator('a.rebuilt').allInnerTexts(), [
      'src/cli/stock.ts',
      'cli:stock',
      'bin',
    ]);
  });

  test('it shows a subagent, and its state on each host', async () => {
    edit('agent-bundle.config.ts', 'plugin:', "routes: { enable: ['agents'] }, plugin:");
    const frontMatter = 'description: Audits the stock.\ntools: Read\ntargets: [claude, cursor]';
    project.write({ 'src/agents/auditor.md': `---\n${frontMatter}\n---\nYou audit.\n` });
    await page.locator('a.node', { hasText: 'agent:auditor' }).first().click();
    await shows('Audits the stock.');
    await shows(/^Subagent$/);
    await tab('Hosts');
    await shows('Cursor ignores `tools`');
    await tab('Source');
    await shows('You audit.');
    await visit('Graph');
  });

  test('with a thousand routes it draws only what is in view', async () => {
    const command = (_: unknown, n: number) => [`src/cli/many/c${n}.ts`, `export default () => 'I am ${n}';`];
    project.write(Object.fromEntries(Array.from({ length: 1000 }, command)));
    await page.locator('.node', { hasText: 'src/cli/many/…' }).getByText('1,000 changed').waitFor();
    assert.ok((await page.getByLabel('The whole build').locator('.node').count()) < 60);
    await page.keyboard.press('/');
    await page.keyboard.insertText('many');
    await shows('1,000 of 1,019 routes');
    assert.ok((await page.getByRole('option').count()) < 60);
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('PageDown');
    await page.keyboard.press('PageDown');
    await page.getByRole('option', { name: 'many/c134', selected: true }).waitFor();
    await runWith('c987', '');
    await shows('I am 987');
  });
});
