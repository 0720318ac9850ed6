// What durable state survives.

import assert from 'node:assert/strict';
import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { promisify } from 'node:util';
import { z } from 'zod';
import { available } from '../src/identity/observed.ts';
import { equip } from '../src/node/open.ts';
import { layout, rowsOf } from '../src/node/state/layout.ts';
import { sqliteStore } from '../src/node/state/sqlite.ts';
import { journalLength } from '../src/state/store.ts';
import { repository } from './support/build.ts';
import { artifactOf, inRequest, newDirectory, refused } from './support/context.ts';
import { listIn } from './support/dispatcher.ts';
import { Output } from './support/process.ts';

const dispatcher = join(import.meta.dirname, 'support/dispatcher.ts');
const run = promisify(execFile);
const newFile = () => join(newDirectory(), 'state.sqlite');
const lines = (text: string) => text.split('\n').slice(0, -1);
const read = async (file: string) => (await listIn(sqliteStore(file))).read();
const add = async (file: string, item: string, signal?: AbortSignal) =>
  (await listIn(sqliteStore(file, signal))).dispatch('added', { item }, { idempotencyKey: item });

function execute(file: string, sql: string): void {
  const database = new DatabaseSync(file);
  database.exec(sql);
  database.close();
}

test('8 processes that start on no database and dispatch at once lose nothing and repeat nothing', async () => {
  const file = newFile();
  // Two of them send the very same events.
  const runs = await Promise.all(
    [...'abcdefgg'].map((name) => run(process.execPath, [dispatcher, file, name, '20'])),
  );
  assert.equal(runs.map(({ stderr }) => stderr).join(''), '');
  const acknowledged = new Set(runs.flatMap(({ stdout }) => lines(stdout)));
  const { revision, state } = await read(file);
  assert.equal(revision, 140);
  assert.deepEqual(state.items.sort(), [...acknowledged].sort());
});

test('kill -9 in mid-write keeps every acknowledged event', async () => {
  const file = newFile();
  const acknowledged: string[] = [];
  for (let round = 0, torn = 0; torn < 3; round++) {
    assert.ok(round < 50, 'no kill fell inside a write');
    const child = spawn(process.execPath, [dispatcher, file, `r${round}-`, '1000', '20000']);
    const stdout = new Output(child.stdout);
    await stdout.shows(/-2\n/);
    while (!existsSync(`${file}-journal`) && child.exitCode === null) {
      await tick();
    }
    child.kill('SIGKILL');
    await once(child, 'close');
    torn += Number(existsSync(`${file}-journal`));
    acknowledged.push(...lines(stdout.text));
    const { revision, state } = await add(file, `after${round}`);
    assert.deepEqual(
      acknowledged.filter((item) => !state.items.includes(item)),
      [],
    );
    assert.equal(revision, state.items.length);
  }
});

test('a full disk refuses the event, and keeps the earlier ones readable', async (t) => {
  const file = newFile();
  const command = [process.execPath, dispatcher, file, 'a', '100', '10000'];
  const onSmallDisk = (...rest: string[]) => [
    '-rm',
    'sh',
    '-c',
    'mount -t tmpfs -o size=256k none "$0" && "$@"',
    dirname(file),
    ...rest,
  ];
  const canMount = spawnSync('unshare', onSmallDisk('true')).status === 0;
  t.diagnostic(canMount ? 'on a tmpfs of 256 KiB' : 'under a limit on the size of files');
  const { stdout, stderr } = canMount
    ? await run('unshare', onSmallDisk(...command))
    : await run('sh', ['-c', 'ulimit -f 256 && exec "$@"', 'sh', ...command]);
  const { code, message, items } = JSON.parse(stderr);
  assert.equal(code, 'state-unavailable');
  assert.match(message, canMount ? /is full/ : /Cannot use/);
  assert.ok(items.length > 0);
  assert.deepEqual(items, lines(stdout));
});

test('a corrupt, foreign or newer database is refused and left as it is', async (t) => {
  const sound = newFile();
  await add(sound, 'precious');
  const bytes = readFileSync(sound);
  const altered = Buffer.from(bytes);
  altered.write('PRECIOUS', bytes.indexOf('precious'));
  for (const [name, code, contents, sql] of [
    ['not a database', 'state-corrupt', 'some notes\n'.repeat(100)],
    ['cut short', 'state-corrupt', bytes.subarray(0, bytes.length - 5000)],
    ['a page overwritten', 'state-corrupt', Buffer.from(bytes).fill(0xff, bytes.length - 4096)],
    ['letters changed', 'state-corrupt', altered],
    ["another program's", 'state-corrupt', '', 'CREATE TABLE theirs (x)'],
    ['newer', 'state-too-new', bytes, 'PRAGMA user_version = 2'],
    [
      'newer, with a write-ahead log',
      'state-too-new',
      bytes,
      'PRAGMA journal_mode = WAL; PRAGMA user_version = 2',
    ],
  ]) {
    await t.test(name, async () => {
      const file = newFile();
      writeFileSync(file, contents);
      if (sql) {
        execute(file, sql);
      }
      const before = readFileSync(file);
      await refused(read(file), code, /state\.sqlite .* left as it is/);
      await refused(add(file, 'more'), code);
      assert.ok(readFileSync(file).equals(before));
      assert.deepEqual(readdirSync(dirname(file)), ['state.sqlite']);
      writeFileSync(file, bytes);
      assert.deepEqual((await read(file)).state.items, ['precious'], 'a restored file opens');
    });
  }
});

test('a running process notices that its database was upgraded, or removed', async () => {
  const file = newFile();
  await add(file, 'a');
  assert.equal(statSync(file).mode & 0o777, 0o600);
  execute(file, 'PRAGMA user_version = 2');
  await refused(add(file, 'b'), 'state-too-new');
  rmSync(file);
  await add(file, 'c');
  rmSync(file);
  assert.deepEqual((await add(file, 'd')).state.items, ['d']);
});

test("another's lock is waited for without blocking, until the request ends", async () => {
  const file = newFile();
  await add(file, 'a');
  const other = new DatabaseSync(file);
  other.exec('BEGIN EXCLUSIVE');
  const patient = add(file, 'b');
  await assert.rejects(add(file, 'c', AbortSignal.timeout(20)), { name: 'TimeoutError' });
  other.close();
  assert.deepEqual((await patient).state.items, ['a', 'b']);
});

test('a state directory that cannot be made is named, with the way to choose another', async () => {
  const blocker = newFile();
  writeFileSync(blocker, '');
  await refused(add(join(blocker, 'state.sqlite'), 'a'), 'state-unavailable', /ROUTEC_STATE_DIR/);
});

test('after 100,000 events the database has stopped growing, and a read needs no journal', async () => {
  // In memory and with no commits, for speed. The tables and the statements are the real ones.
  const database = new DatabaseSync(':memory:');
  database.exec(`${layout} BEGIN`);
  const rows = rowsOf(database);
  const direct = async (_needs, work) => work(rows);
  const list = await listIn({ read: direct, write: direct, exists: () => true });
  const dispatch = (n: number) => list.dispatch('added', {}, { idempotencyKey: `key ${n}` });
  const pages: number[] = [];
  for (let n = 1; n <= 100_000; n++) {
    await dispatch(n);
    if (n === 20_000 || n === 100_000) {
      pages.push(database.prepare('PRAGMA page_count').get().page_count);
    }
  }
  assert.ok(pages[1] < pages[0] * 1.1, `${pages}`);
  assert.equal(database.prepare('SELECT count(*) AS n FROM journal').get().n, journalLength);
  assert.equal((await dispatch(100_001 - journalLength)).replayed, true);
  database.exec('DROP TABLE journal');
  assert.equal((await list.read()).revision, 100_000);
});

// Every later release must pass this as it stands. A new format gets a dump and a test of its own.
test('a database of format 1 is found and opens whole', async () => {
  const directory = newDirectory();
  const file = join(directory, 'test/state/5064de0726cdc8fc00893d9aa95bae01.sqlite');
  mkdirSync(dirname(file), { recursive: true });
  execute(file, readFileSync(join(repository, 'testdata/state-formats/1.sql'), 'utf8'));
  const counter = {
    id: 'counter',
    lifetime: 'workspace-durable',
    schema: z.object({ count: z.number() }),
    initial: { count: 0 },
    events: { added: z.object({ by: z.number() }) },
    reduce: ({ count }, { payload }) => ({ count: count + payload.by }),
  };
  const artifact = artifactOf({ state: { default: counter } }, {}, directory);
  const workspace = available({ root: '/no/such/workspace' }, 'test');
  equip(artifact, { identity: { workspace, session: available({ sessionId: 's1' }, 'test') } });
  await inRequest(artifact, async ({ state, notices }) => {
    assert.deepEqual(await state.read(), { revision: 2, state: { count: 5 } });
    assert.equal((await state.dispatch('added', { by: 2 }, { idempotencyKey: 'first' })).replayed, true);
    await refused(state.dispatch('added', { by: 2 }, { idempotencyKey: 'second' }), 'idempotency-conflict');
    assert.equal((await state.dispatch('added', { by: 1 }, { idempotencyKey: 'third' })).state.count, 6);
    const [notice] = await notices.inbox();
    assert.deepEqual(notice.content.root.children, [{ kind: 'text', text: 'hello' }]);
    assert.deepEqual([notice.state, notice.attempts[0].invocation], ['attempted', 'event-1']);
    const again = { content: 'hello', recipient: { session: 's1' }, dedupeKey: 'greeting', retryBudget: 2 };
    assert.equal((await notices.publish(again, { idempotencyKey: 'greet' })).replayed, true);
    await notices.acknowledge(notice.id);
    assert.deepEqual(
      (await notices.published()).map(({ state }) => state),
      ['acknowledged'],
    );
  });
});
