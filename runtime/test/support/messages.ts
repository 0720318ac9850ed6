// Raw JSON-RPC, for what the official client would never send.

import { eventually, type Running } from './process.ts';

export const clientInfo = { name: 'routec-test', version: '1.0.0' };

export const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
  'io.modelcontextprotocol/clientInfo': clientInfo,
};

export function request(id: unknown, method: string, params?: unknown) {
  return { jsonrpc: '2.0', id, method, params };
}

export function initialize(id: unknown, params: object = {}) {
  return request(id, 'initialize', {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo,
    ...params,
  });
}

export function toolCall(id: unknown, name: string, input: object = {}) {
  return request(id, 'tools/call', { name, arguments: input });
}

/** Writes messages in one chunk. A string goes as it is. */
export function send({ child }: Running, ...messages: unknown[]): void {
  child.stdin.write(
    messages.map((one) => `${typeof one === 'string' ? one : JSON.stringify(one)}\n`).join(''),
  );
}

/** Every message on stdout so far. It throws when a line is not JSON. */
export function received({ stdout }: Running) {
  const lines = stdout.text.split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

export function responseTo(server: Running, id: unknown) {
  return eventually(
    () => received(server).find((message) => message.id === id),
    () => `response ${id}:\n${server.stderr.text}`,
  );
}
