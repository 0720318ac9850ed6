// `+middleware` files, as the official client and a command's user see them.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { build, repository, routec } from './support/build.ts';
import { editable, startDev } from './support/dev.ts';
import { type Connected, connectHttp, connectStdio, listen, textOf } from './support/mcp.ts';

const fixture = 'testdata/middleware';
const run = promisify(execFile);

let dist: string;
let shop: Connected;
let questions = 0;
let tags = 0;
/** It takes five seconds, so it runs beside the other tests. */
let lingering: ReturnType<typeof shop.client.callTool>;

before(async () => {
  dist = join(await build(fixture), 'portable');
  shop = await connectStdio(join(dist, 'mcp/shop.mjs'), {
    era: '2026-07-28',
    capabilities: { elicitation: {} },
  });
  shop.client.setRequestHandler('elicitation/create', () => {
    questions++;
    return { action: 'accept', content: {} };
  });
  // So that no short deadline has to cover the loading of middleware.
  await trial('pass');
  lingering = shop.client.callTool({ name: 'trial_slow', arguments: { way: 'linger' } });
  lingering.catch(() => {});
});

after(() => shop?.close());

/** The first audit line that matches. */
async function audited(pattern: string, { stderr } = shop) {
  const [, line] = await stderr.shows(new RegExp(`audit (.*${pattern}.*)\n`));
  return JSON.parse(line as string);
}

async function call(name: string, input: object = {}) {
  const tag = `tag-${++tags}-`;
  const result = await shop.client.callTool({ name, arguments: { ...input, tag } });
  return { result, text: textOf(result), seen: await audited(tag), tag };
}

const trial = (way: string, act?: string) => call('trial_run', { way, act });
const runsSoFar = async () => ((await trial('pass')).result.structuredContent as { runs: number }).runs;

function command(
  file: string,
  ...args: string[]
): Promise<{ stdout: string; stderr: string; code?: number }> {
  return run('node', [join(dist, file), ...args]).catch((failure) => failure);
}

test('next() shows every outcome, with its code and cause', async () => {
  const outcomes: [string, object, string?, RegExp?, boolean?][] = [
    ['plain', { act: 'work' }],
    ['plain', { act: 1 }, 'invalid-input'],
    ['plain', { act: 'refuse' }, 'precondition-failed'],
    ['hidden', {}, 'unavailable'],
    ['plain', { act: 'throw' }, 'route-failed', /select secret/, true],
    ['plain', { act: 'known' }, 'known', /known/],
    ['plain', { act: 'wrong' }, 'invalid-result', undefined, true],
    ['trial_slow', { way: 'pass' }, 'timeout', undefined, true],
    ['broken', {}, 'load-failed', /JSON/, true],
  ];
  for (const [name, input, code, cause, fault = false] of outcomes) {
    const { seen, text, tag } = await call(name, input);
    assert.deepEqual([seen.status, seen.code], [code ? 'error' : 'success', code]);
    assert.deepEqual(seen.input, { ...input, tag });
    assert.equal(seen.fault, code && fault, code);
    assert.match(seen.cause ?? '', cause ?? /^$/);
    assert.ok(text.startsWith(code ? `[${code}]` : '{"ok":true}'), text);
  }
});

test('it sees a call that the client cancels', async () => {
  const params = { name: 'plain', arguments: { act: 'hang', tag: 'given-up' } };
  const caller = new AbortController();
  const calling = shop.client.callTool(params, { signal: caller.signal });
  await shop.stderr.shows(/hanging/);
  caller.abort();
  await assert.rejects(calling);
  assert.equal((await audited('given-up')).code, 'cancelled');
});

test('it tells a round that asks from the call that finishes', async () => {
  const { seen, result, tag } = await call('plain', { act: 'ask' });
  assert.deepEqual([seen.status, seen.code], ['input-required', undefined]);
  await audited(`${tag}.*"success"`);
  assert.deepEqual(result.structuredContent, { ok: true });

  assert.match((await trial('layout', 'ask')).text, /^# Shop\n\{"runs"/);
  const asked = questions;
  assert.match((await trial('fail', 'ask')).text, /^\[middleware-failed\]/);
  assert.equal(questions, asked);
});

test('it wraps resources and prompts, and over HTTP knows the actor and sees a refusal by scope', async (t) => {
  const server = await listen(join(dist, 'mcp/shop.mjs'));
  t.after(server.close);
  const remote = await connectHttp(server, { headers: { 'x-user': 'ada' } });
  t.after(remote.close);
  await remote.client.readResource({ uri: 'orders://7' });
  await remote.client.getPrompt({ name: 'review' });
  const { actor, input } = await audited('resource:shop/order', remote);
  assert.deepEqual({ actor, input }, { actor: 'ada', input: { uri: 'orders://7', id: '7' } });
  assert.equal((await audited('prompt:shop/review', remote)).status, 'success');
  await assert.rejects(remote.client.callTool({ name: 'scoped' }));
  assert.equal((await audited('tool:shop/scoped', remote)).code, 'insufficient-scope');
});

test('over HTTP, what middleware throws is for the log, as the outermost has none to mask it', async (t) => {
  const server = await listen(join(dist, 'mcp/shop.mjs'));
  t.after(server.close);
  const remote = await connectHttp(server, { headers: { 'x-user': 'ada' } });
  t.after(remote.close);
  const result = await remote.client.callTool({ name: 'trial_run', arguments: { way: 'fail' } });
  assert.equal(textOf(result), "[middleware-failed] Middleware failed. The server's log has the cause.");
  const { cause, fault } = await audited('trial_run', remote);
  assert.deepEqual([cause, fault], ['the log is full', true]);
  await remote.stderr.shows(/\+middleware.tsx failed: the log is full/);
});

test('it masks a throw, a failed provider and a time-out, and the operator still learns of them', async () => {
  for (const [name, cause] of [
    ['sql', 'select secret'],
    ['wordless', 'select secret'],
    ['offline', 'no route to postgres://secret'],
    ['stuck'],
  ]) {
    const { result, text, seen } = await call(name as string);
    assert.equal(text, `[internal] Failed: tool:shop/${name}`);
    assert.doesNotMatch(JSON.stringify(result), /secret/);
    assert.deepEqual([seen.code, seen.cause, seen.fault], ['internal', cause, false]);
  }
  await shop.stderr.shows(/tool:shop\/sql: Error: select secret/);
});

async function completed(tenant: string, value: string) {
  const { completion } = await shop.client.complete({
    ref: { type: 'ref/resource', uri: 'invoices://{tenant}/{id}' },
    argument: { name: 'id', value },
    context: { arguments: { tenant } },
  });
  return completion;
}

test('a completion that it refuses gives no values, and does not run', async () => {
  await assert.rejects(completed('theirs', 'refused'), /Not your tenant/);
  assert.deepEqual((await completed('closed', 'refused')).values, []);
  await completed('ours', 'admitted');
  await shop.stderr.shows(/completing admitted/);
  assert.doesNotMatch(shop.stderr.text, /completing refused/);
});

test('a completion passes through a layout, and its values can be changed', async () => {
  for (const typed of ['', 'nest']) {
    assert.deepEqual(await completed('ours', typed), { values: ['a1', 'b2'], total: 2, hasMore: false });
  }
  assert.deepEqual(await completed('ours', 'filter'), { values: ['id'], total: 1, hasMore: false });
});

test('it sees what a completion throws, and can mask it', async () => {
  await assert.rejects(completed('ours', 'throw'), /Masked.$/);
  const ref = { type: 'ref/prompt', name: 'review' } as const;
  await assert.rejects(shop.client.complete({ ref, argument: { name: 'topic', value: '' } }));
  await shop.stderr.shows(/audit {"route":"prompt:shop\/review".*"cause":"select secret","fault":true/);
});

test('no JSON of a result holds its cause', async () => {
  const { text } = await trial('leak', 'throw');
  assert.match(text, /It failed/);
  assert.doesNotMatch(text, /secret/);
});

test('it answers without next, and resultSchema holds it', async () => {
  const runs = await runsSoFar();
  assert.equal((await trial('refuse')).text, '[rate-limited] Slow down.');
  assert.deepEqual((await trial('answer')).result.structuredContent, { runs: 0, cents: 100 });
  assert.equal((await trial('passed')).text, 'hi');
  assert.match(
    (await trial('wrong')).text,
    /^\[invalid-result\] The result of src\S+middleware.tsx does not match/,
  );
  assert.equal(await runsSoFar(), runs + 1);
});

test('it gives an error with a code in a server that has no React', async (t) => {
  const bare = await connectStdio(join(dist, 'mcp/bare.mjs'));
  t.after(bare.close);
  assert.equal(textOf(await bare.client.callTool({ name: 'limited' })), '[rate-limited] Slow down.');
});

test('a layout keeps the value and the status of the document that it wraps', async () => {
  const { result, text } = await trial('layout');
  assert.match(text, /^# Shop\n\{"runs":\d+,"cents":100\}\nby tool:shop\/trial_run$/);
  assert.equal((result.structuredContent as { cents: number }).cents, 100);

  const refused = await trial('layout', 'unknown');
  assert.match(refused.text, /^# Shop\n\[invalid-input\].*\nby tool:shop\/trial_run$/);
  assert.equal(refused.result.isError, true);
});

test('it returns a document that it kept or edited', async () => {
  assert.equal((await trial('cache')).text, (await trial('cache')).text);
  assert.match((await trial('cache')).text, /"cents":100\}/);
  assert.match((await trial('json')).text, /^\{"runs":\d+,"cents":100\}$/);
  const { result, text } = await trial('redact');
  assert.deepEqual([result.structuredContent, text], [{ runs: 0, cents: 0 }, '{"runs":0,"cents":0}']);
  assert.match((await trial('garble')).text, /^\[invalid-result\] root.children\[0\]/);
});

test('middleware that throws, returns nothing or hangs fails the call, and the one outside sees that', async () => {
  const thrown = await trial('fail');
  assert.deepEqual([thrown.seen.code, thrown.seen.cause], ['middleware-failed', 'the log is full']);
  assert.match(
    (await trial('nothing')).text,
    /^\[middleware-failed\].*trial\/\+middleware.tsx.*returned nothing/,
  );
  assert.equal((await call('trial_slow', { way: 'hang' })).seen.code, 'timeout');
});

test('the route runs once at most, and not after its call', async () => {
  const runs = await runsSoFar();
  await trial('twice');
  await trial('late');
  await shop.stderr.shows(/late cancelled/);
  assert.equal(await runsSoFar(), runs + 2);
  assert.match((await trial('leave', 'wait')).text, /impatient/);
  await shop.stderr.shows(/aborted cancelled/);
});

test('agent() gives the request of the route, and opens it only on demand', async () => {
  const shared = async () =>
    (await trial('share')).result._meta as Record<string, { serial: number; isOpen: boolean }>;
  const { outer, inner } = await shared();
  assert.deepEqual(outer, inner);
  assert.equal(outer?.isOpen, true);
  await trial('answer');
  await trial('pass', 'unknown');
  assert.equal((await shared()).outer?.serial, (outer?.serial ?? 0) + 1);
});

test('it wraps commands and tools that are commands, but neither help nor scripts', async () => {
  const [refused, forced, masked, help, script] = await Promise.all([
    command('bin/wrapped.mjs', 'db', 'drop'),
    command('bin/wrapped.mjs', 'db', 'drop', '--force'),
    command('bin/wrapped.mjs', 'sql'),
    command('bin/wrapped.mjs', 'hidden', '--help'),
    command('scripts/tidy.mjs'),
  ]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /"surface":"cli".*"code":"unforced".*\nError: Add --force.\n$/);
  assert.equal(forced.stdout, 'dropped\n');
  assert.match(masked.stderr, /select secret.*\nError: Failed: tool:shop\/sql\n$/s);
  assert.equal(help.stderr, 'Error: tool:shop/hidden is not available now.\n');
  assert.deepEqual([script.stdout, script.stderr], ['tidied\n', '']);
});

test('route tests run it', async () => {
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const { stdout } = await run(routec, ['test', join(repository, fixture)], { env });
  assert.match(stdout, /pass 2/);
});

test('routec dev takes up new middleware', async (t) => {
  const project = editable();
  project.write({
    'agent-bundle.config.ts': "export default { plugin: { name: 'live' } };",
    'src/mcp/s/tools/t.ts': "export default () => 'bare';",
  });
  const dev = await startDev(project);
  const client = new Client({ name: 'routec-test', version: '1.0.0' });
  t.after(() => client.close().then(() => dev.stop()));
  await client.connect(new StreamableHTTPClientTransport(dev.server('s')));
  const said = async () => textOf(await client.callTool({ name: 't' }));
  assert.equal(await said(), 'bare');
  project.write({ 'src/+middleware.ts': "export default () => 'wrapped';" });
  while ((await said()) === 'bare') {
    await setTimeout(50, undefined, { signal: t.signal });
  }
  assert.equal(await said(), 'wrapped');
});

test('middleware that outlives the deadline and its grace is given up on', async () => {
  assert.match(textOf(await lingering), /^\[timeout\] src\S+middleware.tsx did not finish within 5000 ms/);
});
