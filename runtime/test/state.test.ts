// One suite for the three lifetimes, and for both durable stores.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { z } from 'zod';
import { readDefinition } from '../src/state/definition.ts';
import { stateHandle } from '../src/state/handle.ts';
import { memoryStore } from '../src/state/memory.ts';
import { journalLength } from '../src/state/store.ts';
import { artifactOf, inRequest, newDirectory, refused } from './support/context.ts';
import { keepings } from './support/stores.ts';

const list = {
  id: 'list',
  schema: z.object({ items: z.array(z.any()).max(3) }),
  initial: { items: [] },
  events: {
    added: z.object({ text: z.string(), tag: z.string().default(() => String(Math.random())) }),
    broken: z.enum(['throws', 'date', 'async']),
  },
  reduce(state, { name, payload }) {
    // It changes its argument first, which a failure must not let through.
    state.items.push(name === 'added' ? payload.text : new Date(0));
    if (payload === 'throws') {
      throw new Error('not now');
    }
    return payload === 'async' ? Promise.resolve(state) : state;
  },
};

const key = (idempotencyKey: string, expectedRevision?: number) => ({ idempotencyKey, expectedRevision });
const empty = { revision: 0, state: { items: [] } };

for (const { title, lifetime, skip, open: openProject, newStore } of keepings) {
  describe(title, { skip }, () => {
    const open = (changes = {}, directory?: string) =>
      openProject({ state: { default: { ...list, lifetime, ...changes } } }, directory);
    const rule = (name: string, check) => test(name, () => inRequest(open(), ({ state }) => check(state)));
    // Only a durable store meets two definitions in life. The others are held to the same rules here.
    const versions = () => {
      const store = newStore();
      return async (changes = {}) =>
        stateHandle(readDefinition({ ...list, lifetime, ...changes }, 'state.ts'), store);
    };

    rule('an event makes the next revision, and a snapshot is a copy', async (state) => {
      assert.equal(state.lifetime, lifetime);
      (await state.read()).state.items.push('stray');
      const added = await state.dispatch('added', { text: 'a' }, key('1'));
      assert.deepEqual(added, { revision: 1, state: { items: ['a'] }, replayed: false });
      added.state.items.push('stray');
      assert.deepEqual(await state.read(), { revision: 1, state: { items: ['a'] } });
    });

    rule('a key replays its own event, and conflicts with any other', async (state) => {
      await state.dispatch('added', { text: 'a' }, key('1', 0));
      await state.dispatch('added', { text: 'b', tag: 't' }, key('2'));
      const replay = { revision: 2, state: { items: ['a', 'b'] }, replayed: true };
      assert.deepEqual(await state.dispatch('added', { text: 'a' }, key('1', 0)), replay);
      assert.deepEqual(await state.dispatch('added', { tag: 't', text: 'b' }, key('2')), replay);
      await refused(state.dispatch('added', { text: 'c' }, key('1')), 'idempotency-conflict');
    });

    rule('of two events that expect one revision, one applies', async (state) => {
      const first = state.dispatch('added', { text: 'a' }, key('1', 0));
      await refused(
        state.dispatch('added', { text: 'b' }, key('2', 0)),
        'revision-conflict',
        /at revision 1, not 0/,
      );
      await first;
      assert.equal((await state.dispatch('added', { text: 'b' }, key('2', 1))).revision, 2);
    });

    rule('a bad event or a bad reducer changes nothing, and spends no key', async (state) => {
      const circle = { text: 'a', self: {} };
      circle.self = circle;
      for (const [name, payload, options, code, message] of [
        ['toString', {}, key('1'), 'invalid-event', /It has: added, broken/],
        ['added', { text: 1 }, key('1'), 'invalid-event', /text: expected string/],
        ['added', circle, key('1'), 'invalid-event', /circular/],
        ['added', { text: 'a'.repeat(17 << 20) }, key('1'), 'invalid-event', /larger than/],
        ['added', { text: 'a' }, undefined, 'invalid-event', /idempotencyKey/],
        ['added', { text: 'a' }, key('1', 0.5), 'invalid-event', /expectedRevision/],
        ['broken', 'throws', key('1'), 'reducer-failed', /not now/],
        ['broken', 'date', key('1'), 'invalid-state', /items\.0 is a Date/],
        ['broken', 'async', key('1'), 'invalid-state', /must not be async/],
      ]) {
        await refused(state.dispatch(name, payload, options), code, message);
        assert.deepEqual(await state.read(), empty);
      }
      await Promise.all(['1', '2', '3'].map((text) => state.dispatch('added', { text }, key(text))));
      await refused(state.dispatch('added', { text: '4' }, key('4')), 'invalid-state', /items: Too big/);
      assert.deepEqual(await state.read(), { revision: 3, state: { items: ['1', '2', '3'] } });
    });

    test('migrations run in order, keep the revision and the keys, and never go back', async () => {
      const at = versions();
      const first = await at();
      await first.dispatch('added', { text: 'a' }, key('1'));
      const step = (mark: string) => (old) => ({ items: old.items.map((item) => item + mark) });
      const third = await at({ version: 3, migrations: { 3: step('3'), 2: step('2') } });
      assert.deepEqual(await third.read(), { revision: 1, state: { items: ['a23'] } });
      assert.equal((await third.dispatch('added', { text: 'a' }, key('1'))).replayed, true);
      await third.dispatch('added', { text: 'b' }, key('2'));
      await refused(first.read(), 'state-too-new', /has version 3/);
      await refused(first.dispatch('added', { text: 'c' }, key('3')), 'state-too-new');
      assert.deepEqual(await third.read(), { revision: 2, state: { items: ['a23', 'b'] } });
    });

    test('a migration that throws, is missing or gives the wrong shape loses nothing', async () => {
      const at = versions();
      await (await at()).dispatch('added', { text: 'a' }, key('1'));
      for (const [changes, code, message] of [
        [{ version: 2, migrations: { 2: () => assert.fail('no luck') } }, 'migration-failed', /no luck/],
        [{ version: 2 }, 'migration-failed', /migrations\[2\] is missing/],
        [{ version: 2, migrations: { 2: () => ({}) } }, 'invalid-state', /migrated to version 2/],
        [{ schema: z.object({ count: z.number() }) }, 'invalid-state', /raise version/],
      ]) {
        await refused((await at(changes)).dispatch('added', { text: 'b' }, key('2')), code, message);
      }
      assert.deepEqual(await (await at()).read(), { revision: 1, state: { items: ['a'] } });
    });

    test('a build whose schema lacks a stored key reads the state, and cannot write it away', async () => {
      const at = versions();
      const newer = await at({ initial: { items: [{ text: 'a', tag: 't' }] } });
      const { state } = await newer.dispatch('added', { text: 'b' }, key('1'));
      const schema = z.object({ items: z.array(z.union([z.string(), z.object({ text: z.string() })])) });
      const older = await at({ schema });
      assert.deepEqual((await older.read()).state, { items: [{ text: 'a' }, 'b'] });
      await refused(older.dispatch('added', { text: 'c' }, key('2')), 'invalid-state', /has items\.0\.tag/);
      assert.deepEqual(await newer.read(), { revision: 1, state });
      const migrated = await at({ schema, version: 2, migrations: { 2: (old) => old } });
      assert.equal((await migrated.dispatch('added', { text: 'c' }, key('2'))).revision, 2);
    });

    test('state lasts as long as its lifetime says', async () => {
      const directory = newDirectory();
      const artifact = open({}, directory);
      await inRequest(artifact, ({ state }) => state.dispatch('added', { text: 'a' }, key('1')));
      const revision = (of) => inRequest(of, async ({ state }) => (await state.read()).revision);
      const expected = { request: [0, 0], process: [1, 0], 'workspace-durable': [1, 1] };
      assert.deepEqual([await revision(artifact), await revision(open({}, directory))], expected[lifetime]);
    });

    test('text comes back as it went in, whatever it holds', async () => {
      const text = "\0 \ud800 😀 '); --";
      const state = await versions()();
      await state.dispatch('added', { text }, key(text.repeat(60)));
      assert.equal((await state.dispatch('added', { text }, key(text.repeat(60)))).replayed, true);
      assert.deepEqual((await state.read()).state.items, [text]);
    });

    test('each actor may have its own state, keys and notices', async () => {
      const artifact = open({ per: 'actor' });
      const recipient = { workspace: process.cwd() };
      const visit = (id?: unknown) =>
        inRequest(
          artifact,
          async ({ state, notices }) => {
            const waiting = (await notices.inbox()).length;
            const { state: before } = await state.read();
            await state.dispatch('added', { text: `${id}` }, key('same'));
            await notices.publish({ content: `${id}`, recipient }, key('same'));
            return [before.items, waiting];
          },
          { actor: id && { id } },
        );
      for (const id of ['ann', undefined, 42, '../ann', '\ud800', '\ud801']) {
        assert.deepEqual(await visit(id), [[], 0]);
      }
      for (const id of ['ann', undefined, '42']) {
        assert.deepEqual(await visit(id), lifetime === 'request' ? [[], 0] : [[`${id}`], 1]);
      }
    });

    test('over HTTP, callers with no actor share a state only if all do', async () => {
      const read = (changes: object) =>
        inRequest(open(changes), ({ state }) => state.read(), { observed: { mcp: { transport: 'http' } } });
      assert.deepEqual(await read({}), empty);
      if (lifetime === 'request') {
        assert.deepEqual(await read({ per: 'actor' }), empty);
      } else {
        await refused(read({ per: 'actor' }), 'no-actor', /auth\.ts/);
      }
    });
  });
}

test('the journal in memory forgets its oldest keys', async () => {
  const counter = { ...list, lifetime: 'process', reduce: (state) => state };
  const state = stateHandle(readDefinition(counter, 'state.ts'), memoryStore());
  const replayed = async (n: number) => (await state.dispatch('added', { text: '' }, key(`${n}`))).replayed;
  for (let n = 0; n <= journalLength; n++) {
    await replayed(n);
  }
  assert.deepEqual([await replayed(1), await replayed(0)], [true, false]);
});

test('a mistake in the definition is named', async () => {
  const read = (changes: object) =>
    inRequest(artifactOf({ state: { default: { ...list, lifetime: 'process', ...changes } } }), ({ state }) =>
      state.read(),
    );
  for (const [changes, message] of [
    [{ id: '' }, /id must/],
    [{ lifetime: 'durable' }, /lifetime must be one of request, process, workspace-durable/],
    [{ per: 'user' }, /per must be one of actor/],
    [{ schema: { type: 'object' } }, /schema must/],
    [{ events: { added: null } }, /events\.added must/],
    [{ reduce: undefined }, /reduce must/],
    [{ version: 0 }, /version must/],
    [{ version: 2, migrations: { 1: (old) => old } }, /migrations\[1\] .* the version that it leads to/],
  ]) {
    await refused(read(changes), 'invalid-state-definition', message);
  }
  await refused(read({ initial: {} }), 'invalid-state', /The initial state does not match/);
});
