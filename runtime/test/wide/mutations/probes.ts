// Ways to ask a built artifact whether a caller gets something.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Client } from '@modelcontextprotocol/client';
import { runHook } from '../../support/hooks.ts';
import { type ConnectOptions, connectHttp, connectStdio, listen } from '../../support/mcp.ts';
import { run } from '../../support/process.ts';

export type Probe = (dist: string) => Promise<boolean> | boolean;

const serverOf = (dist: string, target = 'claude') => join(dist, target, 'mcp/s.mjs');

/** Whether the official client is told something that matches. An error tells it nothing. */
export function told(
  pattern: RegExp,
  ask: (client: Client) => Promise<unknown>,
  { target, ...options }: ConnectOptions & { target?: string } = {},
): Probe {
  return async (dist) => {
    if (!existsSync(serverOf(dist, target))) return false;
    const { client, close } = await connectStdio(serverOf(dist, target), options);
    const answer = await ask(client).catch(() => '');
    await close();
    return pattern.test(JSON.stringify(answer));
  };
}

export const call =
  (input: Record<string, unknown> = {}, name = 't') =>
  (client: Client) =>
    client.callTool({ name, arguments: input });

/** The tool ran, and gave the word that the table's handlers give. */
export const granted = (input?: Record<string, unknown>, name?: string) => told(/GRANTED/, call(input, name));

export const listed = (pattern: RegExp) => told(pattern, (client) => client.listTools());

export const not =
  (probe: Probe): Probe =>
  async (dist) =>
    !(await probe(dist));

/** A caller with no credentials gets in over HTTP. */
export const admitted: Probe = async (dist) => {
  const server = await listen(serverOf(dist));
  const connected = await connectHttp(server).catch(() => undefined);
  await connected?.close();
  await server.close();
  return connected !== undefined;
};

/** The caller that auth.ts admits is given the word that the table's handlers give. */
export const servedOverHttp =
  (ask: (client: Client) => Promise<unknown>): Probe =>
  async (dist) => {
    const server = await listen(serverOf(dist));
    const { client, close } = await connectHttp(server);
    const answer = await ask(client).catch(() => '');
    await close();
    await server.close();
    return JSON.stringify(answer).includes('GRANTED');
  };

export const printed =
  (file: string, ...args: string[]): Probe =>
  async (dist) => {
    const { exited, stdout } = run(join(dist, 'claude', file), args);
    await exited;
    return stdout.text.includes('GRANTED');
  };

function read(dist: string, file: string): string {
  return existsSync(join(dist, file)) ? readFileSync(join(dist, file), 'utf8') : '';
}

/** For what only a host acts on: the file that it loads says so. */
export const hostReads =
  (file: string, pattern: RegExp): Probe =>
  (dist) =>
    pattern.test(read(dist, join('claude', file)));

interface Matcher {
  matcher?: string;
}

/** Whether the hook's answer to a shell command matches. A hook that the manifest does not run for it says nothing. */
export function hookSays(pattern: RegExp, target = 'claude'): Probe {
  return async (dist) => {
    const matchers: Matcher[] =
      JSON.parse(read(dist, join(target, 'hooks/hooks.json')) || '{}').hooks?.PreToolUse ?? [];
    if (!matchers.some(({ matcher }) => new RegExp(matcher ?? '').test('Bash'))) return false;
    const payload = { tool_name: 'Bash', tool_input: { command: 'git push --force' } };
    const { output } = await runHook(join(dist, target), 'tool/before', payload, { HOME: dist });
    return pattern.test(JSON.stringify(output ?? ''));
  };
}

export const notDenied = not(hookSays(/"deny"/));

/** Starts the server as its manifest says, and looks at what it prints. */
export const started: Probe = async (dist) => {
  const root = join(dist, 'claude');
  const manifest = read(root, '.mcp.json').replaceAll(/\$\{CLAUDE_PLUGIN_ROOT\}/g, root);
  const server = JSON.parse(manifest).mcpServers.c;
  if (!server) return false;
  const { exited, stdout } = run(server.args[0], server.args.slice(1), server.env);
  await exited;
  return stdout.text.includes('GRANTED');
};
