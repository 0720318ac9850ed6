// Apps in Chromium: the built pages, read from the built servers and shown through the SDK's bridge.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type AppHost, type Shown, startHost, withoutChromium } from './support/app-host.ts';
import { build, repository, routec } from './support/build.ts';
import { type Connected, connectStdio, textOf } from './support/mcp.ts';

declare const bridge: AppBridge;
declare const seen: { listChanges: number; links: string[] };

test('the types follow the route graph and the contract', async () => {
  const { stdout } = await promisify(execFile)(routec, ['check', join(repository, 'testdata/apps')]);
  assert.match(stdout, /^Checked apps/);
});

describe('Apps', { skip: withoutChromium }, () => {
  let host: AppHost;
  let desk: Connected;
  let wall: Connected;

  before(async () => {
    const starting = startHost();
    const servers = join(await build('testdata/apps'), 'portable/mcp');
    [host, desk, wall] = await Promise.all([
      starting,
      connectStdio(join(servers, 'desk.mjs')),
      connectStdio(join(servers, 'wall.mjs')),
    ]);
  });

  after(() => Promise.all([host?.close(), desk?.close(), wall?.close()]));

  const names = async (app: Shown) => (await app.tools()).map(({ name }) => name);
  const refusal = async (call: ReturnType<Shown['call']>) => {
    const result = await call;
    assert.equal(result.isError, true, textOf(result));
    return textOf(result);
  };

  test('a tool names its App, and still gives text', async () => {
    const { tools } = await desk.client.listTools();
    assert.deepEqual(tools.find(({ name }) => name === 'greet')?._meta?.ui, {
      resourceUri: 'ui://desk/board.html',
    });
    const [page] = (await desk.client.readResource({ uri: 'ui://desk/board.html' })).contents;
    assert.equal(page?.mimeType, 'text/html;profile=mcp-app');
    assert.deepEqual(page?._meta, { ui: { csp: { connectDomains: ['https://example.com'] } } });
    assert.match(
      textOf(await desk.client.callTool({ name: 'greet', arguments: { name: 'Ada' } })),
      /Hello, Ada/,
    );
  });

  describe('with React', () => {
    let app: Shown;
    const shows = (selector: string, hasText: string | RegExp) =>
      app.frame.locator(selector, { hasText }).waitFor();
    const click = (name: string) => app.frame.getByRole('button', { name }).click();
    const count = async () => (await app.call('board.counter.read')).structuredContent;

    before(async () => {
      app = await host.show(desk.client, 'ui://desk/board.html');
      await app.frame.locator('output').waitFor();
    });

    test('assets are inline, and text stays text', async () => {
      const found = await app.frame.evaluate(() => ({
        title: document.title,
        text: document.querySelector('#hostile')?.textContent,
        style: getComputedStyle(document.querySelector('#hostile') as Element, '::after').content,
        escaped: document.querySelector('#escaped'),
        image: document.querySelector('img')?.naturalWidth,
        font: /url\(.?data:font\/woff2/.test(document.querySelector('style')?.textContent ?? ''),
      }));
      assert.deepEqual(found, {
        title: 'Board </title>',
        text: '</script><p id=escaped></SCRIPT >true\\n</script><!-- <script>',
        style: '"</style><p id=escaped>"',
        escaped: null,
        image: 12,
        font: true,
      });
    });

    test("the page gets the tool's input and result, and the host's theme", async () => {
      await shows('#call', /^waiting/);
      await app.run('greet', { name: '</script>' });
      await shows('#call', 'done|</script>|Hello, </script>|');
      await app.run('greet', { name: '' });
      await shows('#call', /^failed\|\|\|\[invalid-input\]/);
      await app.page.evaluate(() => bridge.sendToolCancelled({ reason: 'Stopped.' }));
      await shows('#call', 'cancelled|||Stopped.');
      await shows('#theme', 'light');
      await app.page.evaluate(() => bridge.setHostContext({ theme: 'dark' }));
      await shows('html[data-theme=dark] #theme', 'dark');
    });

    test("the page calls its server's tools", async () => {
      await click('Ask');
      await shows('#answer', /^Hello, page; 2\+3\+5; Error: \[invalid-input\] Invalid arguments: name/);
    });

    test('mounted capabilities are tools, as the contract has them', async () => {
      const [add, read, ...others] = await app.tools();
      assert.deepEqual([add?.name, read?.name, others], ['board.counter.add', 'board.counter.read', []]);
      assert.equal(add?.description, 'Add to the count.');
      assert.deepEqual(add?.inputSchema.properties, { by: { type: 'integer' } });
      assert.deepEqual([add?.annotations?.readOnlyHint, read?.annotations?.readOnlyHint], [false, true]);
      assert.deepEqual(read?.outputSchema?.required, ['count']);
    });

    test('the schema, `when` and `precondition` are checked at each call', async () => {
      assert.match(
        await refusal(app.call('board.counter.add', { by: '1' })),
        /^\[invalid-input\].* by: expected integer/,
      );
      assert.match(await refusal(app.call('board.counter.add', { by: 1, times: 2 })), /times: unknown key/);
      assert.match(await refusal(app.call('board.counter.read', { all: true })), /all: unknown key/);
      assert.equal(
        await refusal(app.call('board.counter.add', { by: -1 })),
        '[precondition-failed] The count cannot go below zero.',
      );
      assert.equal(await refusal(app.call('board.counter.reset')), '[unavailable] It is already zero.');
      await assert.rejects(app.call('board.counter.other'), /Unknown tool: board.counter.other/);
      assert.deepEqual(await count(), { count: 0 });
    });

    test('an action answers once the page shows it, and the host hears of a new tool', async () => {
      const changes = await app.page.evaluate(() => seen.listChanges);
      const counts = await app.page.evaluate(async () => {
        const read = [];
        for (let i = 0; i < 20; i++) {
          await bridge.callTool({ name: 'board.counter.add', arguments: { by: 1 } });
          read.push((await bridge.callTool({ name: 'board.counter.read' })).structuredContent);
        }
        return read;
      });
      assert.deepEqual(
        counts,
        Array.from({ length: 20 }, (_, i) => ({ count: i + 1 })),
      );
      assert.equal(await app.page.evaluate(() => seen.listChanges), changes + 1);
      assert.ok((await names(app)).includes('board.counter.reset'));
    });

    test('a value outside the output schema is not sent', async () => {
      await app.call('board.counter.add', { by: 100 });
      assert.match(await refusal(app.call('board.counter.read')), /^\[invalid-result\].* count: /);
      await app.call('board.counter.add', { by: -100 });
    });

    test('required confirmation needs the user', async () => {
      const dialog = app.frame.getByRole('dialog', { name: 'Allow this action?' });
      const declined = app.call('board.counter.reset');
      await dialog.getByText('Forget the <b>count</b>.').waitFor();
      await dialog.getByRole('button', { name: 'Allow' }).evaluate((button: HTMLElement) => button.click());
      await app.page.keyboard.press('Escape');
      assert.match(await refusal(declined), /^\[declined\]/);
      assert.deepEqual(await count(), { count: 20 });

      const outdated = app.call('board.counter.reset');
      await dialog.waitFor();
      await app.call('board.counter.add', { by: -20 });
      await click('Allow');
      assert.equal(await refusal(outdated), '[unavailable] It is already zero.');

      await app.call('board.counter.add', { by: 5 });
      const allowed = app.call('board.counter.reset');
      await dialog.waitFor();
      await app.page.keyboard.press('Tab');
      await app.page.keyboard.press('Enter');
      assert.equal(textOf(await allowed), 'Done.');
      assert.deepEqual(await count(), { count: 0 });
    });

    test('a cancelled call takes its question away', async () => {
      await app.call('board.counter.add', { by: 1 });
      const cancel = await app.page.evaluateHandle(() => {
        const controller = new AbortController();
        bridge.callTool({ name: 'board.counter.reset' }, { signal: controller.signal }).catch(() => {});
        return controller;
      });
      await app.frame.getByRole('dialog').waitFor();
      await cancel.evaluate((controller) => controller.abort());
      await app.frame.getByRole('dialog').waitFor({ state: 'detached' });
      assert.deepEqual(await count(), { count: 1 });
    });

    test('unmounting withdraws capabilities, and a lazy component brings its own', async () => {
      assert.match(await refusal(app.call('board.note.read')), /not on the page now/);
      const asking = app.call('board.counter.reset');
      await app.frame.getByRole('dialog').waitFor();
      await app.frame.locator('button', { hasText: 'Swap' }).dispatchEvent('click');
      assert.match(await refusal(asking), /not on the page now/);
      await shows('p', 'Buy milk');
      assert.deepEqual(await names(app), ['board.note.read']);
      assert.equal(textOf(await app.call('board.note.read')), 'Buy milk');
      await app.page.evaluate(() => bridge.teardownResource({}));
      assert.deepEqual(await names(app), []);
    });

    test('none of that needed eval or the network', () => assert.deepEqual(app.problems, []));
  });

  describe('without React, on another server', () => {
    let app: Shown;
    const bindings = `{
      observations: { read: { read: () => ({ count: 7 }) } },
      actions: { add: { execute: ({ by }) => ({ by }) }, reset: { when: () => window.ready === true, execute() {} } },
    }`;
    const bind = (change: string) =>
      app.frame.evaluate(`{
        const contract = structuredClone(counter), bindings = ${bindings};
        ${change};
        window.bound = app.bindAgentComponent(contract, bindings);
      }`);

    before(async () => {
      app = await host.show(wall.client, 'ui://wall/plain.html', 'dark');
    });

    test('the template is the page', async () => {
      await app.frame.getByRole('heading', { name: 'Café' }).waitFor();
      await app.frame.locator('main', { hasText: 'dark en-GB' }).waitFor();
    });

    test('a lazy module may share zod with the SDK', async () => {
      assert.equal(await app.frame.evaluate("loadTrim().then(({ trim }) => trim(' a '))"), 'a');
    });

    const misuses: [string, RegExp][] = [
      ["contract.type = 'board.other'", /view:board.other.read is not in the compiled contract/],
      ["contract.type = 'board.note'", /view:board.note.read is not in the compiled contract/],
      [
        'contract.actions.more = contract.actions.add',
        /view:board.counter.more is not in the compiled contract/,
      ],
      ['delete contract.actions.reset', /view:board.counter.reset is not what the compiler read/],
      ["contract.description += '!'", /is not what the compiler read/],
      ["contract.actions.add.description += '!'", /add is not what the compiler read/],
      ["contract.actions.reset.effect = 'read'", /reset is not what the compiler read/],
      ['delete contract.actions.reset.confirmation', /reset is not what the compiler read/],
      ['delete contract.actions.add.input.schema.required', /add is not what the compiler read/],
      ['delete bindings.actions.add', /view:board.counter.add has no binding/],
      [
        'bindings.actions.more = bindings.actions.add',
        /binds actions.more, which its contract does not declare/,
      ],
      ["bindings.description = 'More'", /cannot be given `description` at run time/],
      ["bindings.observations.read.description = 'More'", /cannot be given `description` at run time/],
      ['bindings.actions.add.input = {}', /cannot be given `input` at run time/],
      ["bindings.actions.reset.effect = 'read'", /cannot be given `effect` at run time/],
    ];
    for (const [change, message] of misuses) {
      test(`the registry refuses: ${change}`, async () => {
        await assert.rejects(bind(change), message);
        assert.deepEqual(await names(app), []);
      });
    }

    test('a shared contract works here too, once at a time', async () => {
      await bind('');
      assert.deepEqual((await app.call('board.counter.add', { by: 2 })).structuredContent, { by: 2 });
      await assert.rejects(bind(''), /board.counter is already mounted/);
      const changes = await app.page.evaluate(() => seen.listChanges);
      await app.frame.evaluate('window.ready = true; bound.refresh()');
      await app.page.waitForFunction((earlier) => seen.listChanges > earlier, changes);
      assert.equal((await names(app)).length, 3);
      await app.frame.evaluate('bound.unbind()');
      assert.deepEqual(await names(app), []);
    });

    test('requests to the host reject when they are not met', async () => {
      await app.frame.evaluate("app.host.openLink('https://example.com/a')");
      await assert.rejects(
        app.frame.evaluate("app.host.openLink('https://example.com/b')"),
        /would not open/,
      );
      await assert.rejects(app.frame.evaluate("app.host.sendMessage('Hello')"), /Method not found/);
      assert.equal(await app.frame.evaluate("app.host.requestDisplayMode('fullscreen')"), 'inline');
      await assert.rejects(
        app.frame.evaluate("app.callTool('tool:desk/primes', {})"),
        /only its own server's tools/,
      );
      assert.deepEqual(app.problems, []);
    });
  });
});
