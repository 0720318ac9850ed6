// What is particular to the PostgreSQL store. state.test.ts and notices.test.ts hold it to the common rules.

import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { inspect } from 'node:util';
import pg from 'pg';
import { openCluster } from '../src/postgres/cluster.ts';
import { databaseOf } from '../src/postgres/database.ts';
import { ensureTables } from '../src/postgres/tables.ts';
import { clusterOf } from '../src/state/cluster.ts';
import { journalLength } from '../src/state/store.ts';
import { artifactOf, refused } from './support/context.ts';
import { listIn } from './support/dispatcher.ts';
import { freePort, password, sql, withoutPostgres } from './support/postgres.ts';
import { eventually } from './support/process.ts';
import { postgres, replicaOf } from './support/stores.ts';

async function replica(t, name: string, url?: string) {
  const artifact = replicaOf({}, name, url);
  t.after(artifact.close);
  const cluster = await clusterOf(artifact);
  const list = await listIn(cluster.store('test'));
  return {
    ...cluster,
    add: (item: string) => list.dispatch('added', { item }, { idempotencyKey: item }),
    items: async () => (await list.read()).state.items,
  };
}

const replicas = async (t, name: string, count: number) => {
  const all = [];
  while (all.length < count) {
    all.push(await replica(t, name));
  }
  return all;
};

describe('PostgreSQL', { skip: withoutPostgres }, () => {
  test('replicas that start together on no tables lose nothing, repeat nothing and share a secret', async (t) => {
    const all = await replicas(t, 'together', 8);
    const own = (n: number) => [1, 2, 3, 4, 5].map((turn) => `${n}.${turn}`);
    const [secrets] = await Promise.all([
      Promise.all(all.map(({ secret }) => secret('rounds'))),
      ...all.flatMap(({ add }, n) => [...own(n), 'everyone'].map(add)),
    ]);
    const expected = [...all.flatMap((_, n) => own(n)), 'everyone'];
    assert.deepEqual((await all[0].items()).sort(), expected);
    assert.equal(new Set(secrets).size, 1);
    assert.notEqual(await (await replica(t, 'apart')).secret('rounds'), secrets[0]);
  });

  test('projects share a database and nothing in it, however long their names', async (t) => {
    const long = 'a'.repeat(63);
    for (const name of ['a-b', 'ab', `${long}1`, `${long}2`]) {
      assert.deepEqual((await (await replica(t, name)).add(name)).state.items, [name]);
    }
  });

  test('tables of a newer release are refused and left as they are, also by a running replica', async (t) => {
    const running = await replica(t, 'newer');
    await running.add('precious');
    await sql(postgres.url, 'UPDATE routec_newer.versions SET version = 2');
    for (const { add, items, check } of [running, await replica(t, 'newer')]) {
      for (const use of [() => add('more'), items, check]) {
        await refused(
          use(),
          'state-too-new',
          /routec_newer .* newer release \(version 2; this one reads 1\)/,
        );
      }
    }
    await sql(postgres.url, 'UPDATE routec_newer.versions SET version = 1');
    assert.deepEqual(await running.items(), ['precious']);
  });

  test('an upgrade runs only its new steps, and all of them or none', async (t) => {
    const artifact = replicaOf({}, 'steps');
    t.after(artifact.close);
    const upgrade = (...steps: string[]) =>
      ensureTables(databaseOf(artifact), { name: 'own', steps: () => steps });
    const steps = ['CREATE TABLE routec_steps.own (n integer)', 'INSERT INTO routec_steps.own VALUES (1)'];
    await upgrade(steps[0]);
    await refused(upgrade(...steps, 'SELECT nonsense'), 'state-unavailable', /nonsense/);
    await Promise.all([upgrade(...steps), upgrade(...steps)]);
    assert.deepEqual(await sql(postgres.url, 'SELECT n FROM routec_steps.own'), [{ n: 1 }]);
  });

  test('a role that may not make the schema is told so, and can use one that was made for it', async (t) => {
    await sql(postgres.url, `CREATE ROLE limited LOGIN PASSWORD '${password}'`);
    const { add } = await replica(t, 'limited', postgres.url.replace('routec:', 'limited:'));
    await refused(add('a'), 'state-unavailable', /permission denied for database/);
    await sql(postgres.url, 'CREATE SCHEMA routec_limited AUTHORIZATION limited');
    assert.equal((await add('a')).revision, 1);
  });

  test('the journal forgets its oldest keys', async (t) => {
    const { add } = await replica(t, 'journal');
    await add('first');
    await add('second');
    await sql(postgres.url, 'UPDATE routec_journal.heads SET revision = $1', [journalLength]);
    await add('late');
    assert.deepEqual([(await add('second')).replayed, (await add('first')).replayed], [true, false]);
  });

  test('a held lock delays its own state alone, however many wait for it', async (t) => {
    const artifact = replicaOf({}, 'locks');
    t.after(artifact.close);
    const { store, check } = openCluster(artifact);
    const add = async (name: string, item: string) =>
      (await listIn(store(name))).dispatch('added', { item }, { idempotencyKey: item });
    await check();
    await add('held', 'first');
    const holder = new pg.Client(postgres.url);
    await holder.connect();
    await holder.query('BEGIN; SELECT FROM routec_locks.heads FOR UPDATE');
    const waiting = Array.from({ length: 30 }, (_, n) => add('held', `${n}`));
    assert.equal((await add('free', 'a')).revision, 1);
    await holder.end();
    assert.equal((await Promise.all(waiting)).at(-1).revision, 31);
  });

  test('a commit that is cut off says that it may have been stored, and is not sent again', async (t) => {
    const { add, items } = await replica(t, 'cut');
    await add('first');
    await sql(
      postgres.url,
      `CREATE FUNCTION routec_cut.stop() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); PERFORM pg_sleep(5); RETURN NULL; END';
      CREATE CONSTRAINT TRIGGER stop AFTER UPDATE ON routec_cut.heads INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION routec_cut.stop()`,
    );
    await refused(add('second'), 'state-unavailable', /may have been stored/);
    assert.deepEqual(await items(), ['first']);
  });

  test('a wrong address is named at once, and never its password', async (t) => {
    const { url } = postgres;
    for (const [address, message] of [
      [url.replace(password, `${password}!`), /password authentication failed/],
      [url.replace(/:\d+\//, `:${await freePort()}/`), /ECONNREFUSED/],
      [url.replace(/:\d+\//, ':port/'), /Invalid URL/],
      [`${url}-missing`, /does not exist/],
      [url.replace(password, `1/${password}`), /Percent-encode/],
      [url.replace(password, `1#${password}`), /Percent-encode/],
      [url.replace('postgres:', 'mysql:'), /such as postgres:/],
    ]) {
      const error = await replica(t, 'wrong', address)
        .then(({ items }) => items())
        .catch((thrown) => thrown);
      assert.equal(error.code, 'state-unavailable');
      assert.match(error.message, message);
      assert.ok(!inspect(error, { depth: null }).includes(password), error.message);
    }
  });

  test('an address without the root key names the cause', () => {
    const artifact = artifactOf({});
    process.env.ROUTEC_STORE = postgres.url;
    assert.throws(() => clusterOf(artifact), /Add store: 'postgres' to the root config/);
  });

  test('writes and messages wait out a crash of the database, and a check does not', async (t) => {
    const [sender, listener, latecomer] = await replicas(t, 'crash', 3);
    const heard = [[], [], []];
    await sender.bus.subscribe('news', (message) => heard[0].push(message));
    await listener.bus.subscribe('news', (message) => heard[1].push(message));
    const large = 'x'.repeat(100_000);
    await Promise.all([sender.add('before'), sender.bus.publish('news', large)]);
    await postgres.stop('crash');
    await refused(sender.check(), 'state-unavailable');
    await latecomer.bus.subscribe('news', (message) => heard[2].push(message));
    const during = Promise.all([
      sender.add('during'),
      ...[1, 2, 3].map((n) => sender.bus.publish('news', n)),
    ]);
    await delay(100);
    await postgres.start();
    await during;
    await eventually(() => heard[1].includes(3) && heard[2].includes(3));
    assert.deepEqual(heard, [[], [large, 1, 2, 3], [1, 2, 3]]);
    assert.deepEqual(await listener.items(), ['before', 'during']);
  });
});
