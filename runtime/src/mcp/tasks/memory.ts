// Tasks in the SDK's store in memory. They run in this process, and end with it.

import { type CreateTaskParams, InMemoryTaskStore, type Task } from '@modelcontextprotocol/server/ext/tasks';
import { type Holdings, refuseIfFull } from './limits.ts';
import type { TaskHost, Tasks } from './open.ts';
import type { Order } from './order.ts';
import { perform } from './perform.ts';
import { type Perform, Runs, type Store } from './store.ts';
import { tasksOn } from './tasks.ts';

/** How long the middleware and the providers of an aborted task may take to finish. */
const lastWordsMs = 1000;

export function tasksOf(host: TaskHost): Tasks {
  const store = new MemoryStore((order, attempt) => perform(host, order, attempt));
  host.artifact.onStop(async () => {
    store.close();
    await store.drain(lastWordsMs);
  });
  return tasksOn(host, store);
}

class MemoryStore extends InMemoryTaskStore implements Store {
  readonly #perform: Perform;
  readonly #runs = new Runs();
  /** The tasks that have not expired. */
  readonly #kept = new Map<string, { held: Holdings; principal?: string; expiresAt: number }>();
  readonly #holdings = new Map<string | undefined, Holdings>();

  constructor(perform: Perform) {
    super();
    this.#perform = perform;
  }

  override async create({ context, ...params }: CreateTaskParams): Promise<Task> {
    this.#forgetExpired();
    const held = this.#holdings.get(params.principal) ?? { unfinished: 0, kept: 0 };
    refuseIfFull(held);
    this.#holdings.set(params.principal, held);
    held.unfinished++;
    held.kept++;
    // The Order is not stored with the task, so that its input can be freed when the run ends.
    const task = await super.create(params);
    const expiresAt = Date.now() + (params.ttlMs ?? 0);
    this.#kept.set(task.taskId, { held, principal: params.principal, expiresAt });
    const run = this.#perform(context as Order, this.handle(task.taskId));
    void this.#runs.add(run.finally(() => held.unfinished--));
    return task;
  }

  drain(patienceMs: number): Promise<void> {
    return this.#runs.ended(patienceMs);
  }

  /** The SDK drops a task by a timer of its own, and tells nobody. */
  #forgetExpired(): void {
    const now = Date.now();
    for (const [taskId, { held, principal, expiresAt }] of this.#kept) {
      if (expiresAt <= now) {
        this.#kept.delete(taskId);
        if (--held.kept === 0) {
          this.#holdings.delete(principal);
        }
      }
    }
  }
}
