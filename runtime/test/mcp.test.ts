// What a route can do over MCP, seen by the official client in both eras and on both transports.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import type { ElicitResult } from '@modelcontextprotocol/client';
import { build } from './support/build.ts';
import { type Connected, connectHttp, connectStdio, type Era, eras, listen, textOf } from './support/mcp.ts';
import { eventually } from './support/process.ts';

const file = join(await build('testdata/mcp-server'), 'portable/mcp/main.mjs');
const http = await listen(file);
after(() => http.close());

for (const transport of ['stdio', 'http']) {
  for (const era of eras) {
    describe(`${transport}, ${era}`, () => {
      const session = {} as Connected;
      before(async () => {
        const options = { era, capabilities: { elicitation: {}, sampling: {}, roots: {} } };
        Object.assign(
          session,
          await (transport === 'http' ? connectHttp(http, options) : connectStdio(file, options)),
        );
      });
      after(() => session.close());
      testTools(session);
      testResources(session);
      testPrompts(session);
      testFacilities(session, era);
    });
  }
}

function testTools(session: Connected) {
  const call = (name: string, input?: Record<string, unknown>) =>
    session.client.callTool({ name, arguments: input });

  test('a tool is listed as its config and schemas say', async () => {
    const { tools } = await session.client.listTools();
    const $schema = 'https://json-schema.org/draft/2020-12/schema';
    assert.deepEqual(tools[0], {
      name: 'add',
      title: 'Add',
      description: 'Adds two numbers.',
      annotations: { readOnlyHint: true },
      _meta: { 'sample/cost': 1 },
      inputSchema: {
        $schema,
        type: 'object',
        properties: { a: { type: 'number', description: 'The first.' }, b: { type: 'number', default: 1 } },
        required: ['a'],
      },
      outputSchema: {
        $schema,
        type: 'object',
        properties: { sum: { type: 'number', maximum: 100 } },
        required: ['sum'],
        additionalProperties: false,
      },
    });
    assert.deepEqual(tools[1], { name: 'broken', inputSchema: { type: 'object', properties: {} } });
    assert.deepEqual(session.client.getServerVersion(), { name: 'main', version: '2.3.4' });
  });

  test('a result is held to resultSchema', async () => {
    const result = await call('add', { a: 2 });
    assert.deepEqual(result.structuredContent, { sum: 3 });
    assert.equal(textOf(result), '{"sum":3}');
    const refused = await call('add', { a: 100 });
    assert.equal(refused.isError, true);
    assert.match(textOf(refused), /^\[invalid-result\] .* resultSchema: sum: Too big/);
  });

  test('bad arguments get a short message', async () => {
    assert.equal(
      textOf(await call('add', { b: 'two' })),
      '[invalid-input] Invalid arguments: a: required (number); b: expected number, received string',
    );
    assert.equal(
      textOf(await call('literal', { sort: 'size', by: 1 })),
      '[invalid-input] Invalid arguments: sort: expected one of "title"|"year"; by: unknown key (known: sort, region)',
    );
    assert.equal(textOf(await call('literal', { sort: 'year', region: 'north' })), 'sorted by year');
    await assert.rejects(call('absent'), { code: -32602, message: /Unknown tool: absent/ });
  });

  test('every component becomes its content block', async () => {
    const result = await call('render', { sample: 'all' });
    assert.deepEqual(result.content, [
      { type: 'text', text: 'I am tool:main/render, 1' },
      { type: 'text', text: '**$1**' },
      { type: 'text', text: 'context' },
      { type: 'text', text: '[1,"$2"]' },
      { type: 'image', data: 'AQID', mimeType: 'image/png' },
      { type: 'audio', data: 'AQID', mimeType: 'audio/wav' },
      { type: 'resource_link', uri: 'sample://link', name: 'link' },
      { type: 'resource', resource: { uri: 'sample://text', mimeType: 'text/plain', text: '' } },
    ]);
    assert.deepEqual(result.structuredContent, { at: '1970-01-01T00:00:00.000Z' });
    assert.equal(result._meta?.['sample/trace'], 7);
    const failed = await call('render', { sample: 'error' });
    assert.deepEqual([failed.isError, textOf(failed)], [true, '[no-book] No such book.']);
  });

  test('Suspense fallbacks stream as progress', async () => {
    const seen: unknown[] = [];
    const params = { name: 'render', arguments: { sample: 'streamed' } };
    const result = await session.client.callTool(params, { onprogress: (progress) => seen.push(progress) });
    assert.equal(textOf(result), 'inner');
    assert.deepEqual(seen, [
      { progress: 1, total: 2, message: 'outer' },
      { progress: 2, total: 2, message: 'inner' },
    ]);
  });

  test('precondition and mapError word the failure', async () => {
    const failure = async (path: string) => textOf(await call('guarded', { path }));
    assert.equal(await failure('/'), '[precondition-failed] Refusing the root.');
    assert.equal(await failure('missing'), '[not-found] Check the path.');
    assert.equal(await failure('locked'), '[route-failed] It is **locked**.');
    assert.equal(await failure('other'), '[route-failed] other');
  });
}

function testResources(session: Connected) {
  const read = async (uri: string) => (await session.client.readResource({ uri })).contents;

  test('resources and templates are listed apart', async () => {
    assert.deepEqual((await session.client.listResources()).resources, [
      { name: 'cover', title: 'Cover', uri: 'books://cover', mimeType: 'image/png' },
      { name: 'notes', uri: 'sample://main/notes' },
      { name: 'parts', uri: 'sample://main/parts' },
    ]);
    assert.deepEqual((await session.client.listResourceTemplates()).resourceTemplates, [
      { name: 'chapter', uriTemplate: 'books://{title}/chapters/{n}{?lang,mark*}' },
    ]);
  });

  test('a resource is text, bytes or its own contents', async () => {
    assert.deepEqual(await read('sample://main/notes'), [
      { uri: 'sample://main/notes', mimeType: 'text/markdown', text: '# Notes\n\nNone yet.' },
    ]);
    assert.deepEqual(await read('books://cover'), [
      { uri: 'books://cover', mimeType: 'image/png', blob: 'AQID' },
    ]);
    assert.deepEqual(await read('sample://main/parts'), [
      { uri: 'sample://main/parts', text: 'one' },
      { uri: 'books://two', blob: 'AQID' },
    ]);
  });

  test('a template gives decoded, typed variables', async () => {
    const uri = 'books://Mansfield%20Park/chapters/3';
    const text = JSON.stringify({ uri, title: 'Mansfield Park', n: 3 });
    assert.deepEqual(await read(uri), [{ uri, mimeType: 'application/json', text }]);
    const queried = 'books://Emma/chapters/1?mark=a&lang=en%2DGB&mark=b';
    const [{ text: input }] = (await read(queried)) as [{ text: string }];
    assert.deepEqual(JSON.parse(input), {
      uri: queried,
      title: 'Emma',
      n: 1,
      lang: 'en-GB',
      mark: ['a', 'b'],
    });
    await assert.rejects(read('books://Emma/chapters/1?langg=en'), { message: /not found/ });
    await assert.rejects(read('books://Emma/chapters/x'), { code: -32602, message: /n: expected number/ });
    await assert.rejects(read('books://Emma/chapters/10'), { code: -32602, message: /The book is shorter/ });
    await assert.rejects(read('books://%E0/chapters/1'), { code: -32602, message: /percent-encoding/ });
    await assert.rejects(read('books://absent'), { code: -32602, data: { uri: 'books://absent' } });
  });
}

function testPrompts(session: Connected) {
  test('a prompt lists its arguments and reads them by type', async () => {
    const { client } = session;
    assert.deepEqual((await client.listPrompts()).prompts[0]?.arguments, [
      { name: 'tone', description: 'How to put it.', required: true },
      { name: 'words', required: false },
    ]);
    const { messages } = await client.getPrompt({ name: 'review', arguments: { tone: 'kind', words: '9' } });
    assert.deepEqual(messages, [
      { role: 'user', content: { type: 'text', text: 'Be kind in 10 words.' } },
      { role: 'assistant', content: { type: 'text', text: 'Gladly.' } },
    ]);
    await assert.rejects(client.getPrompt({ name: 'review' }), {
      code: -32602,
      message: /tone: expected one of/,
    });
  });

  test('completion comes from `complete`, or else from an enum', async () => {
    const tones = await session.client.complete({
      ref: { type: 'ref/prompt', name: 'review' },
      argument: { name: 'tone', value: 'K' },
    });
    assert.deepEqual(tones.completion.values, ['kind', 'keen']);
    const { completion } = await session.client.complete({
      ref: { type: 'ref/resource', uri: 'books://{title}/chapters/{n}{?lang,mark*}' },
      argument: { name: 'title', value: 'E' },
    });
    assert.deepEqual([completion.values.at(-1), completion.total, completion.hasMore], ['E99', 150, true]);
  });
}

function testFacilities(session: Connected, era: Era) {
  test('logs are filtered by the level that the client asks for', async () => {
    const { client } = session;
    const logged: unknown[] = [];
    client.setNotificationHandler('notifications/message', ({ params }) => void logged.push(params.data));
    if (era === 'handshake') {
      await client.setLoggingLevel('warning');
    }
    const _meta = era === 'handshake' ? undefined : { 'io.modelcontextprotocol/logLevel': 'warning' };
    await client.callTool({ name: 'wait', arguments: { ms: 0 }, _meta });
    await eventually(() => logged.length);
    assert.deepEqual(logged, ['loud']);
  });

  test('cancelling aborts the signal', async () => {
    const ms = 600_000 + eras.indexOf(era);
    const controller = new AbortController();
    const pending = session.client.callTool(
      { name: 'wait', arguments: { ms } },
      { signal: controller.signal },
    );
    await session.stderr.shows(new RegExp(`began the wait of ${ms}`));
    controller.abort();
    await assert.rejects(pending);
    await session.stderr.shows(new RegExp(`aborted the wait of ${ms}`));
  });

  test('a route asks the user, the model and the roots', async () => {
    const { client } = session;
    const answers: ElicitResult[] = [{ action: 'accept', content: { name: 'Ada' } }, { action: 'decline' }];
    client.setRequestHandler('elicitation/create', () => answers.shift() ?? { action: 'cancel' });
    client.setRequestHandler('roots/list', () => ({ roots: [{ uri: 'file:///books' }] }));
    client.setRequestHandler('sampling/createMessage', ({ params }) => ({
      role: 'assistant',
      model: 'echo',
      content: params.messages[0]?.content as { type: 'text'; text: string },
    }));
    assert.deepEqual((await client.callTool({ name: 'interview' })).structuredContent, {
      name: 'Ada',
      reply: { type: 'text', text: 'Ada' },
      roots: [{ uri: 'file:///books' }],
    });
    assert.equal(textOf(await client.callTool({ name: 'interview' })), 'decline');

    answers.push({ action: 'accept', content: { name: 'A' } });
    const afterBadAnswer = textOf(await client.callTool({ name: 'interview' }));
    assert.match(afterBadAnswer, era === 'handshake' ? /answer is not valid: name: Too small/ : /^cancel$/);
  });

  test('a subscriber hears of its own resource and of list changes', async () => {
    const { client } = session;
    const uri = 'sample://main/notes';
    const heard: string[] = [];
    client.setNotificationHandler(
      'notifications/resources/updated',
      ({ params }) => void heard.push(params.uri),
    );
    client.setNotificationHandler('notifications/tools/list_changed', () => void heard.push('tools'));
    if (era === 'handshake') {
      await client.subscribeResource({ uri });
    } else {
      await client.listen({ resourceSubscriptions: [uri], toolsListChanged: true });
    }
    await client.callTool({ name: 'touch' });
    await eventually(() => heard.includes('tools'));
    assert.deepEqual(heard, [uri, 'tools']);
  });
}
