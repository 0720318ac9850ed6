import assert from 'node:assert/strict';
import { test } from 'node:test';
import { renderRoute } from 'agent-bundle/test';

test('renderRoute runs middleware', async () => {
  await assert.rejects(renderRoute('tool:shop/sql'), { code: 'internal' });
  await assert.rejects(renderRoute('cli:db/drop'), { code: 'unforced' });
  const { text } = await renderRoute('tool:shop/trial_run', { input: { way: 'layout' } });
  assert.match(text, /^# Shop/);
});

test('middleware cannot answer a caller who lacks the scopes', async () => {
  const as = (...scopes: string[]) =>
    renderRoute('tool:shop/trial_slow', { input: { way: 'answer' }, actor: { id: 'ada', scopes } });
  await assert.rejects(as(), { code: 'insufficient-scope' });
  assert.equal((await as('slow')).document.status, 'success');
});
