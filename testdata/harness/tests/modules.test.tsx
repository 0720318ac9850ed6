import './setup';
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { openMcpClient, renderRoute } from 'agent-bundle/test';
import { useState } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { stock } from '../src/lib/stock';

const Count = () => <b>{useState(3)[0]}</b>;

test('a test and a route share one instance of a module', async () => {
  stock.set('jam', 1);
  assert.deepEqual((await renderRoute('tool:shop/order', { input: { item: 'jam' } })).value.orders, ['jam']);
});

test('a test and a custom entry have all of React, and a route its server build', async (t) => {
  assert.equal(renderToStaticMarkup(<Count />), '<b>3</b>');
  const client = await openMcpClient('legacy');
  t.after(() => client.close());
  assert.deepEqual((await client.callTool({ name: 'react' })).content, [{ type: 'text', text: 'function' }]);
  assert.deepEqual((await renderRoute('cli:react')).value, { hasState: false });
});

test('a set-up module runs before the modules that the routes share', () => {
  assert.equal(stock.get('tea'), 9);
});

test('a test finds the files beside its source', () => {
  assert.equal(readFileSync(new URL('fixtures/item.txt', import.meta.url), 'utf8'), 'tea');
});
