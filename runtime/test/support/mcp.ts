// Connects the official client to a built server.

import { tmpdir } from 'node:os';
import type { Readable } from 'node:stream';
import { Client, type ClientOptions, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Output, type Running, run } from './process.ts';

export const eras = ['handshake', '2026-07-28'] as const;
export type Era = (typeof eras)[number];

export interface ConnectOptions extends ClientOptions {
  era?: Era;
  /** The client's name, from which the server tells the host. */
  name?: string;
  env?: Record<string, string>;
  cwd?: string;
  /** The Node to run the server under. By default, the one on PATH. */
  node?: string;
  headers?: Record<string, string>;
}

export interface Connected {
  client: Client;
  stderr: Output;
  close(): Promise<void>;
}

export interface Listening extends Running {
  url: URL;
  close(): Promise<void>;
}

function newClient({ era, name = 'routec-test', capabilities, extensions }: ConnectOptions): Client {
  const mode = era === '2026-07-28' ? { pin: era } : 'legacy';
  return new Client({ name, version: '1.0.0' }, { capabilities, extensions, versionNegotiation: { mode } });
}

export async function connectStdio(file: string, options: ConnectOptions = {}): Promise<Connected> {
  const { node: command = 'node', env, cwd = tmpdir() } = options;
  const transport = new StdioClientTransport({ command, args: [file], env, cwd, stderr: 'pipe' });
  const stderr = new Output(transport.stderr as Readable);
  const client = newClient(options);
  await client.connect(transport);
  return { client, stderr, close: () => client.close() };
}

/** Starts a server on a free loopback port. */
export async function listen(
  file: string,
  args: string[] = [],
  env?: Record<string, string>,
): Promise<Listening> {
  const running = run(file, ['--http', '0', ...args], env);
  const [url] = await running.stderr.shows(/http:\S+\/mcp/);
  const close = async () => {
    running.child.kill('SIGKILL');
    await running.exited;
  };
  return { ...running, url: new URL(url), close };
}

export async function connectHttp(server: Listening, options: ConnectOptions = {}): Promise<Connected> {
  const client = newClient(options);
  await client.connect(
    new StreamableHTTPClientTransport(server.url, { requestInit: { headers: options.headers } }),
  );
  return { client, stderr: server.stderr, close: () => client.close() };
}

/** The text blocks of a tool's result, a line each. */
export function textOf(result: { content: { type: string; text?: string }[] }): string {
  return result.content.flatMap((block) => block.text ?? []).join('\n');
}
