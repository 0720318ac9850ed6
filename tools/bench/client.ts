// A bare MCP client over stdio, which adds next to nothing to the times, and checks every answer.

import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { launch, peakMiB, stop } from './process.ts';
import type { Project } from './projects.ts';
import { description, expectedAnswer, fields, sampleInput, toolName } from './sources.ts';

export interface Response {
  result?: {
    tools?: { name: string; description?: string; inputSchema: { properties?: object } }[];
    content?: unknown;
    isError?: boolean;
  };
  error?: unknown;
}

export interface Session {
  /** From the spawn to the arrival of the list, and of the first result. */
  listedMs: number;
  firstResultMs: number;
  /** Calls a tool, and gives the time that it took. */
  call(): Promise<number>;
  peakMiB(): number;
  close(): Promise<void>;
}

/** Starts a project's server, and goes as a host does: handshake, list, first call. */
export async function openSession(project: Project): Promise<Session> {
  const tool = project.tools.at(-1) ?? 0;
  const start = performance.now();
  const { child, send, request } = connect(project);
  const call = (input: object) => request('tools/call', { name: toolName(tool), arguments: input });
  const checkedCall = async () => {
    const { response, at } = await call(sampleInput);
    assert.deepEqual(response.result?.content, [{ type: 'text', text: expectedAnswer(tool) }], project.dir);
    return at;
  };
  const clientInfo = { name: 'bench', version: '1.0.0' };
  await request('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  const listed = await request('tools/list');
  const firstResultAt = await checkedCall();

  checkList(project, listed.response);
  const { response: refusal } = await call({ ...sampleInput, limit: 0 });
  assert.ok(refusal.error ?? refusal.result?.isError, `${project.dir} accepted invalid arguments`);
  return {
    listedMs: listed.at - start,
    firstResultMs: firstResultAt - start,
    async call() {
      const before = performance.now();
      return (await checkedCall()) - before;
    },
    peakMiB: () => peakMiB(child),
    close: () => stop(child),
  };
}

function connect(project: Project) {
  const child = launch(['node', project.server], project.dir);
  child.stderr.pipe(process.stderr, { end: false });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  async function request(method: string, params?: object): Promise<{ response: Response; at: number }> {
    send({ id: ++id, method, params });
    for (;;) {
      const { value, done } = await lines.next();
      const at = performance.now();
      assert.ok(!done, `the server of ${project.dir} ended before it answered ${method}`);
      const response = JSON.parse(value);
      if (response.id === id) {
        return { response, at };
      }
    }
  }
  return { child, send, request };
}

export function checkList(project: Project, { result }: Response): void {
  const listed = result?.tools?.map((tool): [string, unknown] => [
    tool.name,
    [tool.description, Object.keys(tool.inputSchema.properties ?? {})],
  ]);
  const expected = project.tools.map((i): [string, unknown] => [toolName(i), [description(i), fields]]);
  assert.deepEqual(new Map(listed), new Map(expected), `${project.dir} listed the wrong tools`);
}

/** Throws unless the project's last build lists its tools and answers a call. */
export async function checkServer(project: Project): Promise<void> {
  await (await openSession(project)).close();
}
