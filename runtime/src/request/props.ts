// A route's props. Their signal is made when it is first read, which most routes never do.

import type { AgentRequest } from '@agent-bundle/runtime';

const requestKey = Symbol('request');

/**
 * All props share one getter. With a getter for each call, V8 would keep that call's objects until a full
 * collection.
 */
const signal = {
  enumerable: true,
  get(this: { [requestKey]: () => AgentRequest }) {
    return this[requestKey]().signal;
  },
};

export function withSignal(props: object, request: () => AgentRequest): object {
  const made = Object.assign({}, props);
  Object.defineProperty(made, requestKey, { value: request });
  return Object.defineProperty(made, 'signal', signal);
}
