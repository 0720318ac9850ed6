// What a place for tasks gives, and is given.

import type { CallToolResult } from '@modelcontextprotocol/server';
import type { InputRequest, TaskHandle, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import type { Order } from './order.ts';

/** A question that a task has put, with the client's answer if it has one. */
export interface Asked {
  request: InputRequest;
  response?: unknown;
}

/** One run of a task writes through this. */
export interface Attempt extends TaskHandle {
  /** The questions that were answered in earlier runs of this task, by key. */
  readonly earlier?: Readonly<Record<string, Asked>>;
  /** Completes a task whose tool never ran. The store may drop it early, to make room for another. */
  refuse(result: CallToolResult): Promise<void>;
}

/** Runs a task, and writes its outcome unless the attempt's signal aborts. It rejects only as that write does. */
export type Perform = (order: Order, attempt: Attempt) => Promise<void>;

/** `create` also sees to it that the task is performed. Its `context` is an Order. */
export interface Store extends TaskStore {
  /** Takes no more work from other replicas, and waits for what runs here. */
  drain(patienceMs: number): Promise<void>;
}

/** The runs in this process. */
export class Runs {
  readonly #running = new Set<Promise<unknown>>();

  async add(run: Promise<unknown>): Promise<void> {
    this.#running.add(run);
    await run.finally(() => this.#running.delete(run));
  }

  /** Resolves when none is left, or the time is up. */
  async ended(patienceMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise((resolve) => {
      timer = setTimeout(resolve, patienceMs);
    });
    await Promise.race([Promise.allSettled(this.#running), late]);
    clearTimeout(timer);
  }
}
