// Tasks in the SDK's store in memory. They run in this process, and end with it.

import {
  type CreateTaskParams,
  type DetailedTask,
  InMemoryTaskStore,
  type InputResponses,
  type Task,
  type TaskAccess,
} from '@modelcontextprotocol/server/ext/tasks';
import { roomToMake } from './limits.ts';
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

/** The tasks of one actor, by id. Those that were refused are in the order of their refusal. */
interface Held {
  unfinished: number;
  readonly kept: Set<string>;
  readonly refused: Set<string>;
}

interface Kept {
  /** The SDK's store drops all of its tasks or none, so each task has its own. */
  readonly store: InMemoryTaskStore;
  readonly held: Held;
  readonly principal?: string;
  readonly expiresAt: number;
}

export class MemoryStore implements Store {
  readonly #perform: Perform;
  readonly #runs = new Runs();
  readonly #kept = new Map<string, Kept>();
  readonly #holdings = new Map<string | undefined, Held>();
  /** No task expires before this. */
  #nextExpiry = Number.POSITIVE_INFINITY;

  constructor(perform: Perform) {
    this.#perform = perform;
  }

  async create({ context, ...params }: CreateTaskParams): Promise<Task> {
    const { principal } = params;
    const held = this.#makeRoom(principal);
    const taskId = crypto.randomUUID();
    const store = new InMemoryTaskStore({ createTaskId: () => taskId });
    const expiresAt = Date.now() + (params.ttlMs ?? 0);
    this.#nextExpiry = Math.min(this.#nextExpiry, expiresAt);
    this.#kept.set(taskId, { store, held, principal, expiresAt });
    this.#holdings.set(principal, held);
    held.kept.add(taskId);
    held.unfinished++;
    // The Order is not stored with the task, so that its input can be freed when the run ends.
    const task = await store.create(params);
    const handle = store.handle(taskId);
    const run = this.#perform(context as Order, {
      ...handle,
      refuse(result) {
        held.refused.add(taskId);
        return handle.complete(result);
      },
    });
    void this.#runs.add(run.finally(() => held.unfinished--));
    return task;
  }

  async get(taskId: string, access?: TaskAccess): Promise<DetailedTask | undefined> {
    return this.#kept.get(taskId)?.store.get(taskId, access);
  }

  async update(taskId: string, responses: InputResponses, access?: TaskAccess): Promise<boolean> {
    return this.#kept.get(taskId)?.store.update(taskId, responses, access) ?? false;
  }

  async cancel(taskId: string, access?: TaskAccess): Promise<boolean> {
    return this.#kept.get(taskId)?.store.cancel(taskId, access) ?? false;
  }

  drain(patienceMs: number): Promise<void> {
    return this.#runs.ended(patienceMs);
  }

  /** Aborts and drops every task. */
  close(): void {
    for (const taskId of this.#kept.keys()) {
      this.#drop(taskId);
    }
  }

  #makeRoom(principal: string | undefined): Held {
    this.#dropExpired();
    const held = this.#holdings.get(principal) ?? { unfinished: 0, kept: new Set(), refused: new Set() };
    const { unfinished, kept, refused } = held;
    // Tasks come one at a time, so there is never more than one too many.
    if (roomToMake({ unfinished, kept: kept.size, refused: refused.size }) > 0) {
      this.#drop(refused.values().next().value as string);
    }
    return held;
  }

  /** The SDK drops a task by a timer of its own, and tells nobody. */
  #dropExpired(): void {
    const now = Date.now();
    if (now < this.#nextExpiry) {
      return;
    }
    this.#nextExpiry = Number.POSITIVE_INFINITY;
    for (const [taskId, { expiresAt }] of this.#kept) {
      if (expiresAt <= now) {
        this.#drop(taskId);
      } else {
        this.#nextExpiry = Math.min(this.#nextExpiry, expiresAt);
      }
    }
  }

  #drop(taskId: string): void {
    const { store, held, principal } = this.#kept.get(taskId) as Kept;
    store.close();
    this.#kept.delete(taskId);
    held.kept.delete(taskId);
    held.refused.delete(taskId);
    if (held.kept.size === 0) {
      this.#holdings.delete(principal);
    }
  }
}
