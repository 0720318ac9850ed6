import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';
import { invokeCli, openMcpClient, renderRoute, runScript, simulateEvent } from 'agent-bundle/test';
import { wav, writeSamples } from '../samples/library.mjs';

let root: string;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'library-'));
  writeSamples(root);
  process.env.AUDIOBOOK_LIBRARY = root;
});

afterEach(() => rmSync(root, { recursive: true }));

test('inventory groups files into books', async () => {
  const { value } = await renderRoute('tool:curator/inventory', { input: { root } });
  assert.deepEqual(value.books[0], {
    title: 'Persuasion',
    author: 'Jane Austen',
    folder: 'Jane Austen/Persuasion',
    files: 2,
    seconds: 5,
  });
  assert.equal(value.books.length, 3);
});

test('discs join their own book, and no other', async () => {
  const shelf = join(root, 'shelf');
  const discs = {
    'A/Disc 1': {},
    'A/Disc 2': {},
    'B/Disc 1': {},
    'C/Disc 1': { IPRD: 'Disc 1' },
    'D/Book 1': {},
    'E/Book 1': {},
  };
  for (const [folder, tags] of Object.entries(discs)) {
    mkdirSync(join(shelf, folder), { recursive: true });
    writeFileSync(join(shelf, folder, '01.wav'), wav(1, tags));
  }
  const { value } = await renderRoute('tool:curator/inventory', { input: { root: shelf } });
  assert.deepEqual(
    value.books.map(({ title, folder, files }) => `${title} in ${folder}: ${files}`),
    ['A in A: 2', 'B in B: 1', 'C in C: 1', 'Book 1 in D/Book 1: 1', 'Book 1 in E/Book 1: 1'],
  );
  const opened = await renderRoute('tool:curator/contents', {
    input: { root: shelf, folder: 'A', title: 'A' },
  });
  assert.deepEqual(
    opened.value.files.map(({ path }) => path),
    ['A/Disc 1/01.wav', 'A/Disc 2/01.wav'],
  );
});

test('every listing names a file that cannot be read, with or without the index', async () => {
  writeFileSync(join(root, 'broken.wav'), 'not audio');
  const { value } = await renderRoute('tool:curator/inventory', { input: { root } });
  assert.equal(value.unreadable[0]?.path, 'broken.wav');
  for (const script of [
    'script:summarize-library',
    'script:rebuild-index',
    'script:summarize-library',
  ] as const) {
    assert.match((await runScript(script)).stdout, /Could not read broken\.wav/);
  }
  assert.deepEqual((await renderRoute('resource:curator/catalog')).value.unreadable, value.unreadable);
  assert.match(
    (await renderRoute('prompt:curator/curate', { input: {} })).text,
    /Could not read broken\.wav/,
  );
});

test('inspect names a file that it cannot read, and goes on', async () => {
  writeFileSync(join(root, 'broken.wav'), 'not audio');
  const { value, text } = await renderRoute('tool:curator/inspect', { input: { root } });
  assert.equal(value.files.length, 6);
  assert.match(text, /Could not read broken\.wav/);
});

test('inspect refuses a limit that its schema does not allow', async () => {
  const input = { root, maxFiles: 1000 };
  await assert.rejects(renderRoute('tool:curator/inspect', { input }), { code: 'invalid-input' });
});

test('doctor fails on a library that is not there', async () => {
  const { exitCode, stdout } = await invokeCli(['doctor', join(root, 'missing')]);
  assert.equal(exitCode, 1);
  assert.match(stdout, /\*\*library\*\* failed/);
});

test('the catalog follows the index until it is rebuilt', async () => {
  const titles = async () =>
    (await renderRoute('resource:curator/catalog')).value.books.map(({ title }) => title);
  assert.match((await runScript('script:rebuild-index')).stdout, /Indexed 6 files/);
  rmSync(join(root, 'Jules Verne'), { recursive: true });
  assert.equal((await titles()).length, 3);
  await runScript('script:rebuild-index');
  assert.deepEqual(await titles(), ['Persuasion', 'Frankenstein']);
});

test('an agent is reminded of the index only after an edit in the library', async () => {
  const saved = (file: string) =>
    simulateEvent('event:file/saved', { target: 'codex', payload: { filePaths: [file] } });
  assert.match(JSON.stringify((await saved(join(root, 'notes.md'))).output), /You changed notes\.md/);
  assert.equal((await saved(join(root, '../notes.md'))).output, undefined);
});

test('a client completes a title, and finds the dashboard', async (t) => {
  const client = await openMcpClient('curator');
  t.after(() => client.close());
  const { completion } = await client.complete({
    ref: { type: 'ref/resource', uri: 'audiobook://book/{title}' },
    argument: { name: 'title', value: 'fr' },
  });
  assert.deepEqual(completion.values, ['Frankenstein']);
  const { contents } = await client.readResource({ uri: 'ui://curator/dashboard.html' });
  assert.equal(contents[0]?.mimeType, 'text/html;profile=mcp-app');
});
