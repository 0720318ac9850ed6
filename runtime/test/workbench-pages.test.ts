// The Workbench's forms, Markdown, history and graph, in Chromium.

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { withoutChromium } from './support/app-host.ts';
import { editable } from './support/dev.ts';
import { checkForm, generatedTool } from './support/generated-form.ts';
import { toolsWithHelpers } from './support/many-routes.ts';
import { useWorkbench } from './support/workbench.ts';

describe("the Workbench's pages", { skip: withoutChromium }, () => {
  const project = editable('testdata/workbench-form');
  const generated = generatedTool(1);
  project.write({ ...generated.files, ...toolsWithHelpers(42) });
  const bench = useWorkbench(project, '--target', 'claude');
  const { shows, field, press, visit, edit, open } = bench;
  const optionsOf = (name: string) => field(name).locator('option').allTextContents();

  test('for generated schemas and values, a form sends what it shows', () => checkForm(bench, generated, 2));

  test('a form names its branches, shows its defaults, and keeps null and what is empty', async () => {
    await open('tools/copy');
    assert.deepEqual(await optionsOf('Kind of target'), ['{ path }', '{ url }']);
    await shows('not set (default: ["new"])');
    await shows('not set (default: {"times":3})');
    await field('Kind of target').selectOption('{ url }');
    await field('url').fill('x');
    await field('Kind of owner').selectOption('null');
    await field('Kind of limit').selectOption('null');
    await field('note').fill('a');
    await bench.page.keyboard.press('Backspace');
    await press('Add to tags');
    await press('Remove tags 1');
    await field('JSON').check();
    await field('JSON').uncheck();
    await open('tools/print');
    await open('tools/copy');
    await press('Run');
    await shows(
      'Got {"target":{"url":"x"},"owner":null,"limit":null,"note":"","tags":[],"retry":{"times":3}}',
    );
    await press('Leave out note');
    await press('Run');
    await shows('"note":"none"');
  });

  test('what is half typed is kept, and is not sent', async () => {
    await field('Kind of limit').selectOption('number');
    await field('limit').last().fill('9007199254740993');
    await press('Run');
    await shows('would become 9007199254740992');
    await field('limit').last().fill('0x10');
    await open('tools/print');
    await open('tools/copy');
    assert.equal(await field('limit').last().inputValue(), '0x10');
    await press('Run');
    await shows('limit is not a number');
  });

  test('a value that text cannot carry is not sent as another', async () => {
    await open('prompts/greet');
    await field('Kind of who').selectOption('null');
    await field('Kind of times').selectOption('null');
    await press('Run');
    await shows('null for who would arrive as "null"');
    await field('Kind of who').selectOption('string');
    await field('who').last().fill('null');
    await press('Run');
    await shows('Greeted {"who":"null","times":null}');

    await open('resources/drawer');
    await field('Kind of depth').selectOption('null');
    await press('Read');
    await shows('null for depth would be lost');

    await open('resources/folder');
    await press('Add to path');
    await field('path 1').fill('a');
    await press('Read');
    await shows('Folder a');

    await open('cli/convert');
    await press('Add to skip');
    await press('Remove skip 1');
    await press('Run');
    await shows('[] for skip would be lost');
  });

  test('a question answers nothing for the user, and says why an answer was refused', async () => {
    await open('tools/overwrite');
    await press('Run');
    await field('mode').selectOption('Merge them');
    assert.deepEqual(await optionsOf('tell'), ['not set', 'Everyone', 'Nobody']);
    await press('Accept');
    await shows(/backup: required/);
    await field('backup').selectOption('true');
    await press('Accept');
    await field('name').fill('old');
    await press('Accept');
    await shows('name: that one is taken');
    assert.equal(await field('name').inputValue(), 'old');
    await field('name').fill('new');
    await press('Accept');
    await shows('Answered [{"sure":false,"mode":"m","backup":true},{"name":"new"}]');
  });

  test('Markdown keeps its lists and rows, and loads and runs nothing', async () => {
    const picture = new URL('/icon.svg?from=markdown', bench.dev.page).href;
    const blocks = [
      '3. three\n   1. inner\n   2. inner\n4. four',
      '| a | b |\n|---|--:|\n| - | - |',
      `<script>document.title = 1</script>\n\nList<T> <img src="${picture}"> &lt;`,
      `[run](javascript:void) [notes](file:///notes.md) ![logo](${picture})`,
    ];
    await open('tools/print');
    await field('text').fill(blocks.join('\n\n'));
    await press('Run');
    const prose = bench.page.locator('.prose:not([aria-busy])');
    await prose.waitFor();
    assert.equal(await prose.locator('> ol[start="3"] > li').count(), 2);
    assert.deepEqual(await prose.locator('li > ol[start="1"] > li').allInnerTexts(), ['inner', 'inner']);
    assert.deepEqual(await prose.locator('td').allInnerTexts(), ['-', '-']);
    assert.deepEqual(await prose.locator('> p').allInnerTexts(), [
      '<script>document.title = 1</script>',
      `List<T> <img src="${picture}"> <`,
      'run javascript:void notes file:///notes.md Image: logo',
    ]);
    assert.deepEqual(await prose.locator('a, img, script').allInnerTexts(), ['Image: logo']);
    const loaded = await bench.page.evaluate(() => performance.getEntries().map(({ name }) => name));
    assert.ok(!loaded.includes(picture));
  });

  test('Back returns to each route that was shown', async () => {
    const { page } = bench;
    await open('tools/copy');
    await visit('Connect');
    await visit('Routes');
    await page.getByRole('combobox', { name: 'Search routes' }).fill('desk/tools');
    for (const name of ['print', 'overwrite']) {
      await page.getByRole('option', { name }).click();
    }
    for (const name of ['print', 'copy', 'Connect']) {
      await page.goBack();
      await page.getByRole('heading', { level: 1, name, exact: true }).waitFor();
    }
  });

  test('Connect keeps the target, and its button can be used again', async () => {
    const { page } = bench;
    await visit('Connect');
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    const copy = page.locator('.copyable', { hasText: 'mcpServers' }).getByRole('button').first();
    const labels = await copy.evaluateHandle((button) => {
      const seen: unknown[] = [];
      new MutationObserver(() => seen.push(button.textContent)).observe(button, { childList: true });
      return seen;
    });
    await copy.click();
    await page.waitForFunction((seen) => seen.length === 2, labels);
    assert.deepEqual(await labels.jsonValue(), ['Copied', 'Copy']);
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    const { command, args } = JSON.parse(copied).mcpServers.desk;
    assert.deepEqual(
      [command, ...args.slice(0, -1)],
      ['routec', 'dev', '--stdio', 'desk', '--target', 'claude'],
    );
  });

  test('the graph opens a box, finds a module, and starts with what changed or went', async () => {
    const { page } = bench;
    const [last, whole] = [field('The last edit'), field('The whole build')];
    const namesIn = (part: typeof last) => part.locator('.node .name').allInnerTexts();
    await visit('Graph');
    await whole.getByRole('button', { name: 'tool:many/…' }).click();
    await whole.getByRole('button', { name: 'tool:many/t7 to t13' }).click();
    await whole.getByRole('link', { name: 'tool:many/t9' }).waitFor();
    await whole.getByText('src/helpers/h9/word.ts').waitFor();
    await press('The whole build');
    await whole.getByRole('link', { name: 'cli:convert' }).waitFor();

    await field('Search modules and routes').fill('h17/word');
    assert.deepEqual(await namesIn(whole), ['src/helpers/h17/word.ts', 'tool:many/t17', 'mcp/many']);
    await field('Search modules and routes').fill('');

    edit('src/helpers/h30/word.ts', 'word', 'other');
    await shows('changed 1 source and 1 route');
    assert.deepEqual(await namesIn(last), ['src/helpers/h30/word.ts', 'tool:many/t30', 'mcp/many']);
    assert.equal(await page.locator('.pictures h2').first().innerText(), 'The last edit');
    const box = whole.getByRole('button', { name: 'tool:many/… 1 changed of 42' });
    assert.match((await box.getAttribute('title')) ?? '', /tool:many\/t30/);

    rmSync(join(project.dir, 'src/cli/convert.ts'));
    await shows('dropped 1 source and 1 route');
    assert.deepEqual(await last.locator('.removed .name').allInnerTexts(), [
      'src/cli/convert.ts',
      'cli:convert',
      'bin',
    ]);
  });
});
