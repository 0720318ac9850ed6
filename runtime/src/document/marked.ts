// How a route says that what it returns is already an MCP result. Apps and schemas may import this too.

import type * as Public from 'agent-bundle';

const mark = Symbol.for('routec.mcp-result');

/**
 * The marker has a tag and no string keys, so `toJson` refuses it inside other JSON and does not write `{}`.
 */
export const fromMcpResult: typeof Public.fromMcpResult = (result) =>
  ({ [Symbol.toStringTag]: 'McpResult', [mark]: result }) as never;

export function isMarked(result: unknown): result is object {
  return typeof result === 'object' && result !== null && mark in result;
}

export function unmark(result: object): unknown {
  return Reflect.get(result, mark);
}
