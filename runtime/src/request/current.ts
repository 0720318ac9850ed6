// The request that the running code belongs to.

// biome-ignore lint/correctness/noNodejsModules: the one module of Node's that other runtimes provide too.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { AgentRequest } from '@agent-bundle/runtime';

export interface CurrentRequest {
  (): AgentRequest;
  /** Present in middleware, which may run before its request is open. */
  open?(): Promise<void>;
}

export const current = new AsyncLocalStorage<CurrentRequest | undefined>();

export function insideRequest<T>(request: CurrentRequest, work: () => T): T {
  return current.run(request, work);
}

/** Runs work, and all that it starts, in no request, even under an enclosing one. */
export function outsideRequest<T>(work: () => T): T {
  return current.run(undefined, work);
}
