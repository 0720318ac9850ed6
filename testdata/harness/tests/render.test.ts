import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHarness, type RouteError, renderRoute } from 'agent-bundle/test';
import { inputSchema } from '../src/mcp/shop/tools/drifted';
import { tills } from '../src/providers/till';

const order = 'tool:shop/order';
const input = { item: 'tea' };

test('a route gives its typed value, its text and its progress', async () => {
  const { value, text, progress } = await renderRoute(order, { input: { item: 'tea', count: 2 } });
  assert.equal(value.total satisfies number, 10);
  assert.equal(text, 'Ordered **tea**.\n');
  assert.deepEqual(progress, [{ completed: 1, total: 2 }]);
});

test('resources and prompts render too', async () => {
  const { value } = await renderRoute('resource:shop/item', { input: { name: 'green tea' } });
  assert.deepEqual(value, { uri: 'shop://item/green%20tea', name: 'green tea' });
  assert.equal((await renderRoute('prompt:shop/greet')).text, 'Greet the customer.\n');
});

test('what does not compile is refused at run time too', async () => {
  // @ts-expect-error The item is a string.
  await assert.rejects(renderRoute(order, { input: { item: 1 } }), { code: 'invalid-input' });
  // @ts-expect-error The input is required.
  await assert.rejects(renderRoute(order), { code: 'invalid-input' });
  // @ts-expect-error There is no such route.
  await assert.rejects(renderRoute('tool:shop/odrer'), /There are: .*tool:shop\/order/);
  // @ts-expect-error The state has no such shape.
  await assert.rejects(renderRoute(order, { input, state: { orders: 1 } }), /orders/);
  await assert.rejects(renderRoute('tool:shop/ask', { target: 'codex' }), /built for claude, not for codex/);
});

test('a throw is the cause of the rejection, with its place in the source', async () => {
  await assert.rejects(renderRoute(order, { input: { item: 'rum' } }), (error: RouteError) => {
    assert.equal(error.code, 'route-failed');
    assert.equal(error.document.status, 'error');
    assert.ok(error.cause instanceof RangeError);
    assert.match(String(error.cause.stack), /src\/mcp\/shop\/tools\/order\.tsx:12:11/);
    return true;
  });
});

test('a schema that is not the one in the contract is refused', async () => {
  Object.assign(inputSchema.schema, { required: ['extra'] });
  await assert.rejects(renderRoute('tool:shop/drifted'), { code: 'contract-mismatch' });
});

test('an injected provider does not run', async () => {
  const before = tills.length;
  const { value } = await renderRoute(order, { input, providers: { till: { price: 7, open: true } } });
  assert.equal(value.total, 7);
  assert.equal(tills.length, before);
});

test('a server keeps its process provider until the harness closes, and each command has its own', async () => {
  tills.length = 0;
  const harness = createHarness();
  await harness.renderRoute(order, { input });
  await harness.invokeCli(['order', '--item', 'tea']);
  await harness.renderRoute(order, { input });
  assert.deepEqual(
    tills.map(({ open }) => open),
    [true, false],
  );
  await harness.close();
  assert.equal(tills[0].open, false);
  await assert.rejects(harness.renderRoute(order, { input }), /closed/);
});

test('surfaces share the state of one harness, and of no other', async (t) => {
  const harness = createHarness({ state: { orders: ['jam'] } });
  t.after(harness.close);
  await harness.renderRoute(order, { input });
  await harness.invokeCli(['order', '--item', 'tea']);
  assert.deepEqual(await harness.readState(), { revision: 2, state: { orders: ['jam', 'tea', 'tea'] } });
  assert.deepEqual((await renderRoute(order, { input })).value.orders, ['tea']);
});

test('durable state follows the workspace', async (t) => {
  const harness = createHarness({ identity: { workspace: { root: '/one' } } });
  t.after(harness.close);
  await harness.renderRoute(order, { input });
  const { value } = await harness.renderRoute(order, { input, identity: { workspace: { root: '/two' } } });
  assert.deepEqual(value.orders, ['tea']);
  assert.equal((await harness.readState()).revision, 1);
});

test('requests that overlap each keep their own identity', async (t) => {
  const harness = createHarness({ identity: { host: { name: 'codex' }, workspace: null } });
  t.after(harness.close);
  const sessions = ['a', 'b', 'c'];
  const results = await Promise.all(
    sessions.map((sessionId) =>
      harness.renderRoute('tool:shop/caller', { identity: { session: { sessionId } } }),
    ),
  );
  for (const [index, { value }] of results.entries()) {
    assert.deepEqual(value.session, {
      state: 'available',
      value: { sessionId: sessions[index] },
      source: 'test',
    });
    assert.deepEqual(value.host, { state: 'available', value: { name: 'codex' }, source: 'test' });
    assert.equal(value.workspace.state, 'unavailable');
  }
});

test("the developer's own session reaches no route", async () => {
  process.env.CLAUDE_CODE_SESSION_ID = 'the agent that runs the tests';
  assert.equal((await renderRoute('tool:shop/caller')).value.session.state, 'unavailable');
});

test('a signal cancels', async () => {
  await assert.rejects(renderRoute(order, { input, signal: AbortSignal.abort() }), { code: 'cancelled' });
});

test('scopes apply to an actor, and not without one', async (t) => {
  const refund = 'tool:shop/refund';
  const clerk = { id: 'ann', scopes: ['orders:write'] };
  assert.equal((await renderRoute(refund)).text, 'Refunded.\n');
  assert.equal((await renderRoute(refund, { actor: clerk })).text, 'Refunded.\n');
  await assert.rejects(renderRoute(refund, { actor: { id: 'bob' } }), { code: 'insufficient-scope' });
  const harness = createHarness({ actor: clerk });
  t.after(harness.close);
  const { tools } = await (await harness.openMcpClient('shop')).listTools();
  assert.ok(tools.some(({ name }) => name === 'refund'));
});
