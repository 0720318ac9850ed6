// The bare MCP client's requests over HTTP, in either protocol era.

import type { Response as Answer } from '../client.ts';

export const modern = '2026-07-28';
export const handshake = '2025-11-25';
export type Revision = typeof modern | typeof handshake;

export interface Client {
  url: string;
  revision: Revision;
  token?: string;
  session?: string;
}

const clientInfo = { name: 'bench', version: '1.0.0' };
const envelope = {
  'io.modelcontextprotocol/protocolVersion': modern,
  'io.modelcontextprotocol/clientInfo': clientInfo,
  'io.modelcontextprotocol/clientCapabilities': {},
};
let lastId = 0;

type Params = { name?: string } & Record<string, unknown>;

export function requestOf({ revision, token, session }: Client, method: string, params: Params = {}) {
  const isModern = revision === modern;
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': revision,
    ...(isModern && { 'mcp-method': method }),
    ...(isModern && params.name && { 'mcp-name': params.name }),
    ...(token && { authorization: `Bearer ${token}` }),
    ...(session && { 'mcp-session-id': session }),
  };
  const id = method.startsWith('notifications/') ? undefined : ++lastId;
  const message = { jsonrpc: '2.0', id, method, params: isModern ? { ...params, _meta: envelope } : params };
  return { method: 'POST' as const, headers, body: JSON.stringify(message) };
}

/** Reads a body of JSON, or a stream of one event. */
export function answerIn(body: string): Answer {
  return JSON.parse(/^data: (.+)$/m.exec(body)?.[1] ?? body);
}

export async function post(client: Client, method: string, params?: Params) {
  const response = await fetch(client.url, requestOf(client, method, params));
  return { status: response.status, headers: response.headers, body: await response.text() };
}

/** Does the MCP handshake, and gives a client that uses its session if the server made one. */
export async function initialized(client: Client): Promise<Client> {
  const params = { protocolVersion: client.revision, capabilities: {}, clientInfo };
  const { headers } = await post(client, 'initialize', params);
  const opened = { ...client, session: headers.get('mcp-session-id') ?? undefined };
  await post(opened, 'notifications/initialized');
  return opened;
}
