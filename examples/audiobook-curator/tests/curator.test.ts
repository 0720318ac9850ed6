import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, test } from 'node:test';
import { invokeCli, openMcpClient, renderRoute, runScript, simulateEvent } from 'agent-bundle/test';
import { writeSamples } from '../samples/library.mjs';

let root: string;

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'library-'));
  writeSamples(root);
  process.env.AUDIOBOOK_LIBRARY = root;
});

afterEach(() => rmSync(root, { recursive: true }));

test('inventory groups files into books', async () => {
  const { value } = await renderRoute('tool:curator/inventory', { input: { root } });
  assert.deepEqual(value.books[0], { title: 'Persuasion', author: 'Jane Austen', files: 2, seconds: 5 });
  assert.equal(value.books.length, 3);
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
