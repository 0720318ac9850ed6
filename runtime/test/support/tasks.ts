// A client that takes tasks, for the project in testdata/tasks.

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type DetailedTask, TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { scratch } from './build.ts';
import { type Connected, type ConnectOptions, connectHttp, type Listening } from './mcp.ts';

const gates = scratch();

/** The tools wait until their gate is open. */
export function newGate() {
  const gate = join(gates, randomUUID());
  return { gate, open: () => writeFileSync(gate, '') };
}

export function headersOf(actor: string) {
  return { authorization: `Bearer secret-token-of-${actor}` };
}

export function callerAt(server: Listening, actor = 'ann', options: ConnectOptions = {}) {
  return callerThrough((all) => connectHttp(server, { headers: headersOf(actor), ...all, ...options }));
}

export async function callerThrough(connect: (options: ConnectOptions) => Promise<Connected>) {
  const tasks = new TasksClientExtension();
  const connected = await connect({
    era: '2026-07-28',
    extensions: [tasks],
    capabilities: { elicitation: {} },
  });
  const until = async (taskId: string, isSo: (task: DetailedTask) => unknown) => {
    for (const deadline = Date.now() + 90_000; ; await delay(20)) {
      const task = await tasks.get(taskId);
      if (isSo(task)) {
        return task;
      }
      assert(Date.now() < deadline && !isOver(task), `the task is ${JSON.stringify(task)}`);
    }
  };
  return {
    ...connected,
    tasks,
    until,
    async start(name: string, input: Record<string, unknown> = {}) {
      const outcome = await tasks.callTool({ name, arguments: input });
      assert(outcome.kind === 'task', JSON.stringify(outcome));
      return outcome.task.taskId;
    },
    ended: (taskId: string) => until(taskId, isOver),
    /** Waits until the task runs, in another process than `other`, and gives the id of its process. */
    async runner(taskId: string, other?: number) {
      const pidOf = ({ statusMessage }: DetailedTask) =>
        Number(/^Waiting in (\d+)/.exec(statusMessage ?? '')?.[1]);
      return pidOf(await until(taskId, (task) => pidOf(task) && pidOf(task) !== other));
    },
    async questions(taskId: string) {
      const task = await until(taskId, ({ status }) => status === 'input_required');
      return Object.keys(task.inputRequests as object);
    },
    answer: (taskId: string, key: string, name: string) =>
      tasks.update(taskId, { [key]: { action: 'accept', content: { name } } }),
    async result(taskId: string) {
      const task = await until(taskId, isOver);
      assert(task.status === 'completed', JSON.stringify(task));
      return task.result as {
        content: { type: string; text?: string }[];
        structuredContent: Record<string, unknown>;
        isError?: boolean;
      };
    },
  };
}

function isOver({ status }: DetailedTask): boolean {
  return status !== 'working' && status !== 'input_required';
}
