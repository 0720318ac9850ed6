import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { z } from 'zod';
import { available } from '../src/identity/observed.ts';
import { equip } from '../src/node/open.ts';
import { inRequest, refused } from './support/context.ts';
import { inMemory, type Keeping, keepings } from './support/stores.ts';

/** Requests of named agents in one session, in a project whose state is kept in the given way. */
function agents({ lifetime, open }: Keeping, modules = {}) {
  const definition = {
    id: 'none',
    lifetime,
    schema: z.null(),
    initial: null,
    events: {},
    reduce: () => null,
  };
  const artifact = open({ state: { default: definition }, ...modules });
  const as = (conversation: string, work, call = {}) => {
    const identity = {
      host: available({ name: 'claude' }, 'test'),
      session: available({ sessionId: 'root' }, 'test'),
      workspace: available({ root: '/no/such/workspace' }, 'test'),
      lineage: available({ conversation, root: 'root', depth: 1 }, 'test'),
    };
    equip(artifact, { identity });
    return inRequest(artifact, ({ notices }) => work(notices), call);
  };
  let sent = 0;
  return {
    as,
    /** From ann to bob, unless the terms say otherwise. */
    publish: (terms = {}, idempotencyKey = `key ${sent++}`) =>
      as('ann', (notices) =>
        notices.publish(
          { content: 'hello', recipient: { conversation: 'bob' }, ...terms },
          { idempotencyKey },
        ),
      ),
    states: async () => (await as('ann', (notices) => notices.published())).map(({ state }) => state),
    event(conversation: string, idempotencyKey: string, routeId = 'tool:main/probe') {
      const canonical = { event: 'stop', idempotencyKey, provenance: { host: 'claude' }, payload: {} };
      return as(conversation, (notices) => notices.read(), {
        routeId,
        observed: { event: { canonical, native: {} } },
      });
    },
  };
}

const texts = (notices) => notices.map(({ content }) => content.root.children[0].text);

for (const keeping of keepings.filter(({ lifetime }) => lifetime !== 'request')) {
  describe(keeping.title, { skip: keeping.skip }, () => {
    test('a notice is pending, attempted at an event, and then acknowledged', async () => {
      const { as, publish, states, event } = agents(keeping);
      const { notice } = await publish();
      assert.deepEqual(texts(await as('bob', (notices) => notices.inbox())), ['hello']);
      assert.deepEqual(await as('bob', (notices) => notices.read()), []);
      assert.deepEqual(await states(), ['pending']);
      const [{ notice: delivered, receipt }] = await event('bob', 'e1');
      assert.deepEqual([delivered.id, receipt.attempt, receipt.invocation], [notice.id, 1, 'e1']);
      assert.deepEqual(await states(), ['attempted']);
      assert.deepEqual(await event('bob', 'e2'), [], 'the default budget is one attempt');
      for (let times = 0; times < 2; times++) {
        assert.equal((await as('bob', (notices) => notices.acknowledge(notice.id))).state, 'acknowledged');
      }
      assert.deepEqual(await as('bob', (notices) => notices.inbox()), []);
    });

    test('an event that is delivered twice spends one attempt', async () => {
      const { publish, event } = agents(keeping);
      await publish({ retryBudget: 3 });
      const attempts = [];
      for (const key of ['e1', 'e1', 'e2', 'e1', 'e3', 'e4']) {
        attempts.push((await event('bob', key))[0]?.receipt.attempt);
      }
      assert.deepEqual(attempts, [1, undefined, 2, undefined, 3, undefined]);
    });

    test('only the recipient reads or acknowledges, and only the publisher withdraws', async () => {
      const { as, publish, states, event } = agents(keeping);
      const { notice } = await publish();
      for (const other of ['ann', 'eve']) {
        assert.deepEqual(await event(other, 'e1'), []);
        assert.doesNotMatch(
          JSON.stringify(await as(other, (n) => Promise.all([n.inbox(), n.published()]))),
          /hello/,
        );
        await refused(
          as(other, (notices) => notices.acknowledge(notice.id)),
          'unknown-notice',
        );
      }
      assert.deepEqual(await as('eve', (notices) => notices.published()), []);
      await refused(
        as('bob', (notices) => notices.withdraw(notice.id)),
        'unknown-notice',
      );
      await as('ann', (notices) => notices.withdraw(notice.id));
      assert.deepEqual([await states(), await event('bob', 'e1')], [['withdrawn'], []]);
      await refused(
        as('bob', (notices) => notices.acknowledge(notice.id)),
        'notice-closed',
        /is withdrawn/,
      );
    });

    test('every stated axis must match, and the inbox is in order of priority', async () => {
      const { as, publish } = agents(keeping);
      const all = {
        host: { name: 'claude' },
        session: 'root',
        workspace: '/no/such/workspace/',
        conversation: 'bob',
        root: 'root',
      };
      for (const axis of Object.keys(all)) {
        await publish({ content: 'missed', recipient: { ...all, [axis]: '/other' } });
      }
      await publish({ content: 'low', recipient: all, priority: 'low' });
      await publish({ content: 'older', recipient: { root: 'root' } });
      await publish({ content: 'newer', recipient: { session: { sessionId: 'root' } } });
      await publish({ content: 'high', recipient: { host: 'claude' }, priority: 'high' });
      assert.deepEqual(texts(await as('bob', (notices) => notices.inbox())), [
        'high',
        'older',
        'newer',
        'low',
      ]);
    });

    test('a key replays or conflicts, and a dedupeKey holds while its notice is open', async () => {
      const { as, publish, states } = agents(keeping);
      const terms = { dedupeKey: 'build' };
      const { notice } = await publish(terms, 'k1');
      assert.deepEqual(await publish(terms, 'k1'), { notice, replayed: true, deduped: false });
      await refused(publish({ ...terms, content: 'other' }, 'k1'), 'idempotency-conflict');
      assert.deepEqual(await publish(terms, 'k2'), { notice, replayed: false, deduped: true });
      assert.equal((await publish({ ...terms, recipient: { conversation: 'eve' } })).deduped, false);
      await as('bob', (notices) => notices.acknowledge(notice.id));
      assert.equal((await publish(terms, 'k2')).replayed, true);
      await publish(terms, 'k3');
      assert.deepEqual(await states(), ['acknowledged', 'pending', 'pending']);
    });

    test('an expired notice is neither delivered nor acknowledged', async (t) => {
      t.mock.timers.enable({ apis: ['Date'], now: 0 });
      const { as, publish, states, event } = agents(keeping);
      const { notice } = await publish({ expiresAt: '1970-01-01T00:00:01Z', dedupeKey: 'build' });
      t.mock.timers.tick(1000);
      assert.deepEqual([await states(), await event('bob', 'e1')], [['expired'], []]);
      await refused(
        as('bob', (notices) => notices.acknowledge(notice.id)),
        'notice-closed',
        /is expired/,
      );
      assert.equal((await publish({ dedupeKey: 'build' })).deduped, false);
    });

    test('a provider sees the admission, and spends the attempt when it fails', async () => {
      const failing = async ({ notices }) => assert.fail(`saw it ${(await notices.inbox())[0].state}`);
      const { publish, event } = agents(keeping, {
        'provider:failing': { default: failing },
        'event:stop': {},
        'tool:main/probe': { config: { providers: [] } },
      });
      await publish({ retryBudget: 2 });
      await refused(event('bob', 'e1', 'event:stop'), 'provider-failed', /saw it attempted/);
      assert.equal((await event('bob', 'e2'))[0].receipt.attempt, 2);
    });
  });
}

test('a notice that makes no sense is refused', async () => {
  const { publish, states } = agents(inMemory);
  for (const [terms, message] of [
    [{ recipient: {} }, /one or more of/],
    [{ recipient: { agent: 'bob' } }, /and no other/],
    [{ recipient: { root: 'root', conversation: undefined } }, /recipient\.conversation/],
    [{ recipient: { workspace: 'here' } }, /absolute/],
    [{ content: { text: 'hello' } }, /string or a document/],
    [{ content: 'x'.repeat(70_000) }, /larger than 64 KiB/],
    [{ priority: 'urgent' }, /priority/],
    [{ retryBudget: 0 }, /retryBudget/],
    [{ expiresAt: 'tomorrow' }, /expiresAt/],
  ]) {
    await refused(publish(terms), 'invalid-notice', message);
  }
  assert.deepEqual(await states(), []);
});

test('the ledger is bounded, and drops only notices that are past delivery', async () => {
  const { publish, states, event } = agents(inMemory);
  await publish({ recipient: { conversation: 'eve' } });
  for (let n = 1; n < 1000; n++) {
    await publish();
  }
  await refused(publish(), 'too-many-notices');
  assert.equal((await event('bob', 'e1')).length, 999);
  for (let n = 0; n < 5; n++) {
    await publish({ expiresAt: 0 });
  }
  const kept = await states();
  assert.deepEqual([kept.length, kept[0]], [1002, 'pending']);
});
