import assert from 'node:assert/strict';
import { after, beforeEach, test } from 'node:test';
import { renderRoute } from 'agent-bundle/test';
import { openPglite } from '../src/db/open';

// The tests bring their own database, so they never reach the one in DATABASE_URL.
const database = await openPglite();
after(database.close);
beforeEach(() => database.query('truncate orders, rate_limits restart identity'));

const as = (id: string, ...scopes: string[]) => ({ actor: { id, scopes }, providers: { database } });
const clerk = as('ann', 'orders:read', 'orders:write');
const reader = as('bob', 'orders:read');
const tea = { reference: 'A-1', customer: 'Acme', totalCents: 450 };
const place = (input = tea, caller = clerk) => renderRoute('tool:shop/orders_place', { ...caller, input });
const list = (input = {}, caller = reader) => renderRoute('tool:shop/orders_list', { ...caller, input });
const cancel = (reference: string) =>
  renderRoute('tool:shop/orders_cancel', { ...clerk, input: { reference } });

test('an order is placed once, and can be cancelled', async () => {
  assert.deepEqual((await place()).value, { ...tea, id: 1, status: 'placed', placedBy: 'ann' });
  await assert.rejects(place(), { code: 'duplicate' });
  await assert.rejects(place({ ...tea, totalCents: 0 }), { code: 'invalid-input' });
  assert.equal((await cancel('A-1')).value.status, 'cancelled');
  await assert.rejects(cancel('A-2'), { code: 'not-found' });
});

test("a customer's orders are listed in pages", async () => {
  for (const [index, customer] of ['Acme', 'Acme', 'Other', 'Acme'].entries()) {
    await place({ ...tea, reference: `A-${index}`, customer });
  }
  const ids = async (input: object) => (await list(input)).value.orders.map(({ id }) => id);
  assert.deepEqual(await ids({ customer: 'Acme', limit: 2 }), [4, 2]);
  assert.deepEqual(await ids({ customer: 'Acme', before: 2 }), [1]);
});

test('a reader cannot write, and the attempt is audited', async (t) => {
  const logged = t.mock.method(console, 'error', () => {});
  await assert.rejects(place(tea, reader), { code: 'insufficient-scope' });
  const { route, actor, code } = JSON.parse(logged.mock.calls.at(-1)?.arguments[0]);
  assert.deepEqual([route, actor, code], ['tool:shop/orders_place', 'bob', 'insufficient-scope']);
});

test('each caller has 60 calls in a minute', async (t) => {
  t.mock.method(console, 'error', () => {});
  await Promise.all(Array.from({ length: 60 }, () => list()));
  await assert.rejects(list(), { code: 'rate-limited' });
  await list({}, clerk);
});

test("a failed query's text stays on the server", async (t) => {
  await database.query('alter table orders rename to gone');
  t.after(() => database.query('alter table gone rename to orders'));
  await assert.rejects(place(), { code: 'internal', message: /^The call failed\. Quote \S+ to support\.$/ });
});

test('a large export comes in parts, with every order once', async () => {
  await database.query(
    "insert into orders (reference, customer, total_cents) select n, repeat('x', 200), n from generate_series(1, 8000) n",
  );
  const part = (after?: number) => renderRoute('tool:shop/reports_export', { ...reader, input: { after } });
  const first = await part();
  const second = await part(first.value.next);
  assert.equal(first.value.count + second.value.count, 8000);
  assert.equal(second.value.next, undefined);
  assert.deepEqual(first.progress.at(-1), {
    completed: first.value.count,
    total: 8000,
    message: 'Exporting',
  });
});
