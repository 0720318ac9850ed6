// The request that the running code belongs to.

import { AsyncLocalStorage } from 'node:async_hooks';
import type { AgentRequest } from '@agent-bundle/runtime';
import { RequestError } from './error.ts';

const current = new AsyncLocalStorage<AgentRequest | undefined>();

export function insideRequest<T>(request: AgentRequest, work: () => T): T {
  return current.run(request, work);
}

/** Runs work, and all that it starts, in no request, even under an enclosing one. */
export function outsideRequest<T>(work: () => T): T {
  return current.run(undefined, work);
}

export function currentRequest(): AgentRequest {
  const request = current.getStore();
  if (!request) {
    throw new RequestError(
      'outside-invocation',
      'agent() works only while a route runs: not at the top level of a module, and not in a provider.',
    );
  }
  return request;
}

export async function agent(): Promise<AgentRequest> {
  return currentRequest();
}
