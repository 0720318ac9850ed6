import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createHarness } from 'agent-bundle/test';

test('a harness keeps each actor apart', async (t) => {
  const harness = createHarness();
  t.after(() => harness.close());
  await harness.renderRoute('tool:board/pin', { input: { note: 'mine' }, actor: { id: 'ann' } });
  assert.deepEqual((await harness.readState({ actor: { id: 'ann' } })).state, ['mine']);
  assert.deepEqual((await harness.readState({ actor: { id: 'bob' } })).state, []);
  assert.deepEqual((await harness.readState()).state, []);
});
