// --cors-origin as a browser judges it.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { launchChromium, withoutChromium } from '../support/app-host.ts';
import { build } from '../support/build.ts';
import { listen } from '../support/mcp.ts';

/** Runs in the page: opens a session, is refused a tool, and ends the session. */
async function visit(url: string) {
  const headers = {
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    'x-actor': '{"id": "ann"}',
  } as Record<string, string>;
  const send = (method: string, params: object) =>
    fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }) });
  const clientInfo = { name: 'page', version: '1' };
  const opened = await send('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  headers['mcp-session-id'] = opened.headers.get('mcp-session-id') ?? 'unread';
  const refused = await send('tools/call', { name: 'wipe' });
  const ended = await fetch(url, { method: 'DELETE', headers });
  return `${ended.status} ${refused.headers.get('www-authenticate')}`;
}

test('only a page that is allowed can hold a session', { skip: withoutChromium }, async (t) => {
  const file = join(await build('testdata/oauth'), 'portable/mcp/own.mjs');
  const site = createServer((_request, response) => response.end('A page.')).unref();
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(origin);
  const visited = async (...args: string[]) => {
    const server = await listen(file, args);
    t.after(server.close);
    return page.evaluate(visit, server.url.href);
  };
  assert.match(await visited('--cors-origin', origin), /^200 Bearer error="insufficient_scope"/);
  assert.match(await visited('--cors-origin', '*'), /^200 Bearer/);
  await assert.rejects(visited('--cors-origin', 'https://app.example'), /Failed to fetch/);
  await assert.rejects(visited(), /Failed to fetch/);
});
