// The only way to the current request. An entry that keeps no code of this file need not track requests.

import type { AgentRequest } from '@agent-bundle/runtime';
import { RequestError } from '../error/error.ts';
import { current } from './current.ts';

export function currentRequest(): AgentRequest {
  const request = current.getStore();
  if (!request) {
    throw new RequestError(
      'outside-invocation',
      'agent() works only while a route runs: not at the top level of a module, and not in a provider.',
    );
  }
  return request();
}

export async function agent(): Promise<AgentRequest> {
  const request = current.getStore();
  if (request?.open) {
    await request.open();
  }
  return currentRequest();
}
