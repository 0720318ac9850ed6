// The Audiobook Curator's artifact, away from its sources, under the official client.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { build, repository, scratch } from './support/build.ts';
import { noFfmpeg } from './support/ffmpeg.ts';
import { connectStdio, textOf } from './support/mcp.ts';

const example = 'examples/audiobook-curator';
const target = join(await build(example), 'portable');
const server = join(target, 'mcp/curator.mjs');
const root = scratch();
const chapter = join(root, 'Jane Austen/Persuasion/01.wav');
const env = { PATH: process.env.PATH ?? '', AUDIOBOOK_LIBRARY: root };
execFileSync('node', [join(repository, example, 'samples/make.mjs'), root]);

const { client, close } = await connectStdio(server, { env });
after(close);

test('lists and calls its tools', async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name }) => name),
    ['contents', 'convert', 'inspect', 'inventory'],
  );
  const inspected = await client.callTool({ name: 'inspect', arguments: { root, maxFiles: 1 } });
  assert.equal(textOf(inspected).split('\n')[0], 'Inspected **1** audio files.');
  const first = { path: 'Jane Austen/Persuasion/01.wav', seconds: 2, format: 'WAVE', title: 'Chapter 1' };
  assert.deepEqual(inspected.structuredContent, {
    files: [{ ...first, author: 'Jane Austen', book: 'Persuasion', track: 1 }],
    unreadable: [],
    truncated: true,
  });
  const { structuredContent } = await client.callTool({ name: 'inventory', arguments: { root } });
  assert.partialDeepStrictEqual(structuredContent, {
    books: [
      { title: 'Persuasion', seconds: 5 },
      { author: 'Jules Verne' },
      { title: 'Frankenstein', files: 3 },
    ],
  });
});

test('reads its resources and gets its prompt', async () => {
  const read = async (uri: string) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  assert.equal((await read('audiobook-curator://curator/catalog')).books.length, 3);
  assert.equal((await read('audiobook://book/Voyage%20au%20centre%20de%20la%20Terre')).files[0].seconds, 4);
  const ref = { type: 'ref/resource', uri: 'audiobook://book/{title}' } as const;
  const { completion } = await client.complete({ ref, argument: { name: 'title', value: 'fr' } });
  assert.deepEqual(completion.values, ['Frankenstein']);
  const { messages } = await client.getPrompt({ name: 'curate', arguments: { goal: 'covers' } });
  assert.match(JSON.stringify(messages), /covers\..*\| Persuasion \| Jane Austen \| 2 \| 0:00:05 \|/);
});

test('converts with ffmpeg, and never overwrites', { skip: noFfmpeg }, async () => {
  const convert = { name: 'convert', arguments: { source: chapter, format: 'mp3' } };
  const output = chapter.replace('.wav', '.mp3');
  assert.deepEqual((await client.callTool(convert)).structuredContent, { output });
  const inspected = await client.callTool({ name: 'inspect', arguments: { root, maxFiles: 1 } });
  assert.partialDeepStrictEqual(inspected.structuredContent, {
    files: [{ format: 'MPEG', book: 'Persuasion' }],
  });
  assert.match(textOf(await client.callTool(convert)), /01\.mp3 exists already/);
  rmSync(output);
});

test('says so when ffmpeg is missing', async () => {
  const bare = await connectStdio(server, { node: process.execPath, env: { PATH: scratch() } });
  const result = await bare.client.callTool({ name: 'convert', arguments: { source: chapter } });
  await bare.close();
  assert.equal(result.isError, true);
  assert.match(textOf(result), /ffmpeg is not on PATH/);
});

test('runs its scripts and its command', () => {
  const execute = (file: string, ...args: string[]) =>
    spawnSync(join(target, file), args, { env, encoding: 'utf8' });
  assert.match(execute('scripts/rebuild-index.mjs').stdout, /^Indexed 6 files/);
  assert.match(execute('scripts/summarize-library.mjs').stdout, /^# 3 books, 0:00:15 in all\n\n\| Title/);
  writeFileSync(join(root, 'broken.mp3'), 'not audio');
  const { status, stdout } = execute('bin/audiobook-curator.mjs', 'doctor');
  assert.match(stdout, /\*\*library\*\* failed: cannot read broken\.mp3/);
  assert.equal(status, 1);
});
