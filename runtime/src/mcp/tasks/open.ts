// All that a server knows of tasks. The rest is in the entry only when a tool has `task: true`.

import type {
  CallToolResult,
  ServerCapabilities,
  ServerContext,
  ServerEvent,
  ServerExtension,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../../artifact/artifact.ts';
import type { Call } from '../../request/call.ts';
import { storeAddress } from '../../state/cluster.ts';
import { tasksExtension } from '../catalog.ts';
import type { Additions, Connection } from '../service.ts';

export interface TaskHost extends Pick<Additions, 'onTaskDocument'> {
  readonly artifact: Artifact;
  announce(change: ServerEvent): void;
}

export interface Tasks {
  /** Whether the request's client takes tasks. */
  isWanted(ctx: ServerContext): boolean;
  /** Stores the call, and gives the task's handle. */
  start(
    connection: Connection,
    ctx: ServerContext,
    call: Call,
    needsContent: boolean,
  ): Promise<CallToolResult>;
  /** Serves `tasks/get`, `tasks/update` and `tasks/cancel`. */
  extension(connection: Connection): ServerExtension;
  drain(patienceMs: number): Promise<void>;
}

interface TasksModule {
  tasksOf(host: TaskHost): Tasks;
}

export function openTasks(host: TaskHost): Promise<Tasks> | undefined {
  const { entry } = host.artifact;
  const load = entry.storedTasks && storeAddress(host.artifact) ? entry.storedTasks : entry.tasks;
  return load?.().then((module) => (module as TasksModule).tasksOf(host));
}

/** The SDK lets only an extension itself declare its capability. */
export function withoutTasks(capabilities: ServerCapabilities): ServerCapabilities {
  const { [tasksExtension]: _declared, ...extensions } = capabilities.extensions ?? {};
  return { ...capabilities, extensions };
}
