// The Audiobook Curator's dashboard in Chromium, from the packed artifact.
// With SCREENSHOTS set to a directory, it also saves what it sees there.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import type { AppBridge } from '@modelcontextprotocol/ext-apps/app-bridge';
import { type AppHost, type Shown, startHost, withoutChromium } from './support/app-host.ts';
import { build, repository, scratch } from './support/build.ts';
import { noFfmpeg } from './support/ffmpeg.ts';
import { type Connected, connectStdio, textOf } from './support/mcp.ts';

declare const bridge: AppBridge;

const example = 'examples/audiobook-curator';

const shelf = [
  ['Emma', 'Jane Austen', 55, 15.7],
  ['Frankenstein', 'Mary Shelley', 28, 8.3],
  ['Jane Eyre', 'Charlotte Brontë', 38, 19.2],
  ['Middlemarch', 'George Eliot', 87, 31.6],
  ['Moby-Dick', 'Herman Melville', 44, 24.1],
  ['Persuasion', 'Jane Austen', 24, 8.7],
  ['The Time Machine', 'H. G. Wells', 12, 3.4],
  ['Voyage au centre de la Terre', 'Jules Verne', 45, 7.9],
  ['Wuthering Heights', 'Emily Brontë', 34, 13.1],
].map(([title, author, files, hours]) => ({
  title,
  author,
  folder: `${author}/${title}`,
  files,
  seconds: Math.round(Number(hours) * 3600),
}));

describe('the dashboard', { skip: withoutChromium }, () => {
  const root = join(scratch(), 'Audiobooks');
  let host: AppHost;
  let curator: Connected;
  let app: Shown;

  before(async () => {
    const starting = startHost();
    const dist = await build(example);
    const unpacked = scratch();
    execFileSync('tar', ['-xC', unpacked], {
      input: execFileSync('tar', ['-cC', dist, 'portable'], { maxBuffer: 1 << 28 }),
    });
    rmSync(dist, { recursive: true });
    execFileSync(process.execPath, [join(repository, example, 'samples/make.mjs'), root]);
    [host, curator] = await Promise.all([starting, connectStdio(join(unpacked, 'portable/mcp/curator.mjs'))]);
    const { tools } = await curator.client.listTools();
    const ui = tools.find(({ name }) => name === 'inventory')?._meta?.ui as { resourceUri: string };
    app = await host.show(curator.client, ui.resourceUri);
  });

  after(() => Promise.all([host?.close(), curator?.close()]));

  const onScreen = () => app.frame.locator('tbody th').allTextContents();
  const status = (hasText: string) => app.frame.getByRole('status').filter({ hasText }).waitFor();
  const act = async (name: string, input: Record<string, unknown>) =>
    textOf(await app.call(`library.table.${name}`, input));
  const read = async () => {
    const result = await app.call('library.table.read');
    return result.structuredContent as { books: { title: string }[]; [key: string]: unknown };
  };
  const titles = async () => (await read()).books.map(({ title }) => title);
  const showBooks = async (books: unknown[]) => {
    await app.page.evaluate((params) => bridge.sendToolResult(params), {
      content: [],
      structuredContent: { books, unreadable: [] },
    });
    await status(`of ${books.length} book`);
  };
  const capture = async (name: string) => {
    if (process.env.SCREENSHOTS) {
      await app.frame.evaluate(() => new Promise((resolve) => setTimeout(resolve, 300)));
      await app.page.locator('iframe').screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    }
  };

  test('it offers nothing until there is a table', async () => {
    await app.frame.getByText('No library is open').waitFor();
    assert.equal(await app.frame.getByText('Reading the library').count(), 0);
    await app.page.evaluate(() => bridge.sendToolInput({ arguments: { root: 'books' } }));
    await app.frame.getByText('Reading the library').waitFor();
    await app.page.evaluate(() => bridge.sendToolCancelled({}));
    await app.frame.getByText('Reading was cancelled').waitFor();
    assert.deepEqual(await app.tools(), []);
    await app.run('inventory', { root: join(root, 'missing') });
    await app.frame.getByRole('alert').getByText('The library could not be read').waitFor();
    await capture('failed');
  });

  test('the model reads, sorts and filters what the user sees', async () => {
    await app.run('inventory', { root });
    await status('3 of 3 books');
    assert.deepEqual((await read()).books[0], {
      title: 'Frankenstein',
      author: 'Mary Shelley',
      folder: 'Mary Shelley/Frankenstein',
      files: 3,
      seconds: 6,
    });
    await act('sort', { column: 'length', direction: 'ascending' });
    assert.deepEqual(await titles(), ['Voyage au centre de la Terre', 'Persuasion', 'Frankenstein']);
    await act('filter', { author: 'j' });
    assert.deepEqual(await titles(), ['Voyage au centre de la Terre', 'Persuasion']);
    assert.deepEqual(await onScreen(), await titles());
    assert.equal(await app.frame.getByRole('searchbox', { name: 'Author' }).inputValue(), 'j');
  });

  test('an unknown filter key is a schema error', async () => {
    assert.equal(
      await act('filter', { narrator: 'Fry' }),
      '[invalid-input] Invalid arguments: narrator: unknown key (known: title, author, minHours, maxHours)',
    );
    assert.equal(
      await act('filter', { minHours: 2, maxHours: 1 }),
      '[precondition-failed] minHours is above maxHours.',
    );
    assert.deepEqual((await read()).filters, { author: 'j' });
    await act('filter', {});
  });

  test('it works by keyboard, and the model sees what the user did', async () => {
    const { keyboard } = app.page;
    rmSync(join(root, 'Jules Verne'), { recursive: true });
    await app.frame.getByRole('button', { name: 'Rescan' }).focus();
    await keyboard.press('Enter');
    await status('2 of 2 books');
    await keyboard.press('Tab');
    await keyboard.type('PERSUA');
    await status('1 of 2 books');
    assert.deepEqual(await titles(), ['Persuasion']);
    // To Clear, past the other three fields, and on to the first column.
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Space', 'Tab', 'Enter', 'Enter']) {
      await keyboard.press(key);
    }
    await app.frame.locator('th[aria-sort=descending]', { hasText: 'Title' }).waitFor();
    assert.deepEqual(await titles(), ['Persuasion', 'Frankenstein']);
  });

  const row = (name: string) => app.frame.getByRole('row', { name }).first();
  const button = (name: string) => app.frame.getByRole('button', { name, exact: true });
  const persuasion = join(root, 'Jane Austen/Persuasion');

  test('it names the files that it could not read', async () => {
    writeFileSync(join(root, 'broken.mp3'), 'not audio');
    await button('Rescan').click();
    await app.frame.getByText('1 file could not be read').click();
    await app.frame.getByRole('listitem').getByText('broken.mp3').waitFor();
    assert.deepEqual((await read()).unreadable, ['broken.mp3']);
  });

  test('a row opens its book, for the user and for the model', async () => {
    await row('Frankenstein').click();
    await app.frame.getByRole('region', { name: 'Files of Frankenstein' }).getByText('Chapter 3').waitFor();
    assert.match(await act('open', { title: 'Emma' }), /^\[precondition-failed\] 0 books/);
    await act('open', { title: 'Persuasion' });
    assert.deepEqual((await app.call('library.book.read')).structuredContent, {
      title: 'Persuasion',
      files: [
        { path: 'Jane Austen/Persuasion/01.wav', title: 'Chapter 1', seconds: 2 },
        { path: 'Jane Austen/Persuasion/02.wav', title: 'Chapter 2', seconds: 3 },
      ],
    });
    assert.equal(await app.frame.getByRole('region', { name: 'Files of' }).count(), 1);
    await app.call('library.book.close');
    assert.equal(await app.frame.getByRole('region', { name: 'Files of' }).count(), 0);
  });

  test('it shows the chapter marks inside a file', { skip: noFfmpeg }, async () => {
    const mark = (title: string, start: number) =>
      `[CHAPTER]\nTIMEBASE=1/1\nSTART=${start}\nEND=${start + 1}\ntitle=${title}\n`;
    const input = `;FFMETADATA1\n${mark('Kellynch', 0)}${mark('Uppercross', 1)}`;
    for (const output of ['03.m4b', '04.mp3']) {
      const inputs = ['-i', '01.wav', '-f', 'ffmetadata', '-i', '-'];
      execFileSync('ffmpeg', ['-v', 'error', ...inputs, output], { cwd: persuasion, input });
    }
    await row('Persuasion').click();
    await app.frame.getByText('04.mp3').waitFor();
    const marks = await app.frame
      .getByRole('list', { name: 'Chapters' })
      .getByRole('listitem')
      .allTextContents();
    assert.deepEqual(marks, ['Kellynch at 0 s', 'Uppercross at 1 s', 'Kellynch at 0 s', 'Uppercross at 1 s']);
  });

  test('nothing is converted until the user confirms', { skip: noFfmpeg }, async () => {
    await act('open', { title: 'Persuasion' });
    const convert = async (answer: string) => {
      const asked = app.call('library.book.convert', { path: 'Jane Austen/Persuasion/01.wav' });
      await button(answer).click();
      return textOf(await asked);
    };
    assert.match(await convert('Deny'), /^\[declined\]/);
    assert.equal(existsSync(join(persuasion, '01.m4b')), false);
    assert.match(await convert('Allow'), /01\.m4b/);
    await app.frame.getByText('01.m4b', { exact: true }).waitFor();
    assert.match(await convert('Allow'), /^\[failed\].*exists already/);

    await button('Convert 02.wav').click();
    await capture('book');
    await button('Cancel').click();
    assert.equal(existsSync(join(persuasion, '02.m4b')), false);
    await button('Convert 02.wav').click();
    await button('Write the copy').click();
    await status('Wrote an M4B copy of 02.wav');
    assert.equal(existsSync(join(persuasion, '02.m4b')), true);
  });

  test('a running time is filtered as it is shown', async () => {
    await showBooks(
      [3929, 3935, 3960, 3985, 3990].map((seconds) => ({
        title: `${seconds}`,
        folder: '.',
        files: 1,
        seconds,
      })),
    );
    await act('filter', { minHours: 1.1, maxHours: 1.1 });
    assert.deepEqual(await onScreen(), ['3985', '3960', '3935']);
    assert.deepEqual(await app.frame.locator('td.length').allTextContents(), Array(3).fill('1 h 06 min'));
    await act('filter', {});
  });

  test('it follows the theme', async () => {
    await app.page.evaluate(() => bridge.sendToolInput({ arguments: { root: '~/Audiobooks' } }));
    await showBooks(shelf);
    await act('sort', { column: 'title', direction: 'ascending' });
    const background = () =>
      app.frame.evaluate(() => getComputedStyle(document.documentElement).backgroundColor);
    assert.equal(await background(), 'rgb(247, 245, 241)');
    await app.frame.evaluate(() => (document.activeElement as HTMLElement).blur());
    await app.page.mouse.move(0, 0);
    await capture('dashboard-light');
    await app.page.evaluate(() => bridge.setHostContext({ theme: 'dark' }));
    await app.frame.locator('html[data-theme=dark]').waitFor();
    assert.equal(await background(), 'rgb(23, 22, 21)');
    await capture('dashboard-dark');
  });

  test('filters ignore accents, and tags stay text', async () => {
    await showBooks([...shelf, { title: '<img src=x></script>', folder: '.', files: 1, seconds: 60 }]);
    await act('filter', { author: 'bronte', maxHours: 15 });
    assert.deepEqual(await onScreen(), ['Wuthering Heights']);
    await act('filter', { title: '<' });
    assert.deepEqual(await onScreen(), ['<img src=x></script>']);
    await act('filter', {});
  });

  test('a large library has pages, and fits a narrow frame', async () => {
    assert.equal(await act('turn', { page: 2 }), '[unavailable] The books fit on one page.');
    await showBooks(
      Array.from({ length: 120 }, (_, i) => ({ ...shelf[i % shelf.length], title: `Volume ${i + 1}` })),
    );
    assert.equal(await act('turn', { page: 4 }), '[precondition-failed] There are only 3 pages.');
    await act('turn', { page: 3 });
    assert.deepEqual([(await titles()).length, (await titles())[0]], [20, 'Volume 101']);
    await app.page.setViewportSize({ width: 380, height: 900 });
    await app.frame.waitForFunction(
      () => innerWidth <= 380 && document.documentElement.scrollWidth <= innerWidth,
    );
    await capture('narrow');
    assert.deepEqual(app.problems, []);
  });
});
