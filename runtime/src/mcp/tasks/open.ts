// All that a server knows of tasks. The rest is in the entry only when a tool has `task: true`.

import type { AgentActor } from '@agent-bundle/runtime';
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
  start(ctx: ServerContext, call: Call, needsContent: boolean): Promise<CallToolResult>;
  /** Serves `tasks/get`, `tasks/update` and `tasks/cancel`. */
  extension(actorOf: (ctx: ServerContext) => AgentActor | undefined): ServerExtension;
  drain(patienceMs: number): Promise<void>;
}

interface TasksModule {
  tasksOf(host: TaskHost): Tasks;
}

/** A server's tasks, which are loaded once it is known how the server is reached. */
export class TaskLoader {
  readonly #host: TaskHost;
  #tasks: Promise<Tasks> | undefined;

  constructor(host: TaskHost) {
    this.#host = host;
  }

  /**
   * Only an HTTP server uses the database's tasks. One on stdio is a single user's process, and must not run
   * other users' tasks.
   */
  load(transport: Connection['transport']): Promise<Tasks> | undefined {
    if (!this.#tasks) {
      const { artifact } = this.#host;
      const isShared = transport === 'http' && storeAddress(artifact);
      const loading = isShared ? artifact.entry.storedTasks?.() : artifact.entry.tasks?.();
      this.#tasks = loading?.then((module) => (module as TasksModule).tasksOf(this.#host));
    }
    return this.#tasks;
  }

  async drain(patienceMs: number): Promise<void> {
    await (await this.#tasks)?.drain(patienceMs);
  }
}

/** The SDK lets only an extension itself declare its capability. */
export function withoutTasks(capabilities: ServerCapabilities): ServerCapabilities {
  const { [tasksExtension]: _declared, ...extensions } = capabilities.extensions ?? {};
  return { ...capabilities, extensions };
}
