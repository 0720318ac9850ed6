// Puts a store behind the SDK's tasks extension.

import type { AgentActor } from '@agent-bundle/runtime';
import type { CallToolResult, Server, ServerContext } from '@modelcontextprotocol/server';
import {
  declaresTasksExtension,
  TASKS_EXTENSION_ID,
  type TaskStore,
  TasksExtension,
} from '@modelcontextprotocol/server/ext/tasks';
import { contractOf } from '../../artifact/load.ts';
import { telemetryOf } from '../../request/telemetry.ts';
import { pollIntervalMs, retentionMs, timeLimitOf } from './limits.ts';
import type { TaskHost, Tasks } from './open.ts';
import { orderOf } from './order.ts';
import type { Store } from './store.ts';

export function tasksOn({ artifact }: TaskHost, store: Store): Tasks {
  return {
    drain: (patienceMs) => store.drain(patienceMs),
    isWanted: declaresTasksExtension,
    extension: (actorOf) => ({
      id: TASKS_EXTENSION_ID,
      setup: (context) => extensionOf(projecting(store, context.mcp.server), actorOf).setup(context),
    }),
    start(ctx, call, needsContent) {
      const authorization = ctx.http?.req?.headers.get('authorization') ?? undefined;
      return extensionOf(store, () => call.actor).create(ctx, {
        ttlMs: timeLimitOf(contractOf(artifact, call.routeId)) + retentionMs,
        pollIntervalMs,
        context: { ...orderOf(call, needsContent, authorization), trace: telemetryOf(artifact)?.carrier() },
      });
    },
  };
}

/** Gives every task a principal, even with no actor. The SDK would let any actor see a task that has none. */
function extensionOf(
  store: TaskStore,
  actorOf: (ctx: ServerContext) => AgentActor | undefined,
): TasksExtension {
  const principal = (ctx: ServerContext) => {
    const actor = actorOf(ctx);
    return actor ? `actor ${JSON.stringify(String(actor.id))}` : 'anyone';
  };
  return new TasksExtension(store, { principal });
}

/**
 * Fits a stored result to the client's protocol when it is read. That needs a server, which a task lacks
 * while it runs.
 */
function projecting(store: TaskStore, server: Server): TaskStore {
  return {
    create: (params) => store.create(params),
    update: (taskId, responses, access) => store.update(taskId, responses, access),
    cancel: (taskId, access) => store.cancel(taskId, access),
    async get(taskId, access) {
      const task = await store.get(taskId, access);
      return task?.status === 'completed'
        ? { ...task, result: server.projectCallToolResult(task.result as CallToolResult, undefined) }
        : task;
    },
  };
}
