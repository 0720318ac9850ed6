// The runtime's own checks of a client's answers, held to the SDK's.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isSpecType } from '@modelcontextprotocol/server';
import { isElicited, isRoots, isSampled } from '../src/mcp/answers.ts';

const sample = { role: 'assistant', model: 'm', content: { type: 'text', text: 'hi' } };
const answers = [
  null,
  'accept',
  [],
  {},
  sample,
  { ...sample, stopReason: 'other' },
  { ...sample, stopReason: 1 },
  { ...sample, role: 'system' },
  { ...sample, model: undefined },
  { ...sample, content: [sample.content] },
  { ...sample, content: { type: 'text' } },
  { ...sample, content: { type: 'image', data: 'AA==', mimeType: 'image/png' } },
  { ...sample, content: { type: 'audio', data: 'AA==' } },
  { roots: [] },
  { roots: [{ uri: 'file:///a', name: 'a' }] },
  { roots: [{ uri: 'file:///a', name: 1 }] },
  { roots: [{ uri: 'https://example.com' }] },
  { roots: ['file:///a'] },
  { action: 'decline' },
  { action: 'maybe' },
  { action: 'cancel', content: null },
  { action: 'accept', content: 'text' },
  { action: 'accept', content: { a: 'a', b: 1.5, c: true, d: ['d'] } },
  { action: 'accept', content: { a: [1] } },
  { action: 'accept', content: { a: {} } },
  { action: 'accept', content: { a: null } },
];

for (const [name, own] of [
  ['CreateMessageResult', isSampled],
  ['ListRootsResult', isRoots],
  ['ElicitResult', isElicited],
] as const) {
  test(`${name} is what the SDK says it is`, () => {
    const sent: unknown[] = JSON.parse(JSON.stringify(answers));
    assert.deepEqual(sent.filter(own), sent.filter(isSpecType[name]));
    assert.ok(sent.some(own));
  });
}
