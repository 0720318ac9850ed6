// Some hosts give their model `structuredContent` in place of the content blocks, so a route's
// prose, images and errors would never reach it. They get the value as one more block instead.

import type { CallToolResult, ContentBlock, Tool } from '@modelcontextprotocol/server';
import type { JsonObject } from '../artifact/entry.ts';
import { factsOf, hostOfClient } from '../identity/hosts.ts';

/** The key of `_meta` that marks a call as such a model's, and not a page's or a program's. */
function modelCallKey(client: string | undefined): string | undefined {
  return factsOf(hostOfClient(client)).meta?.modelCall;
}

/** Whether this call's result goes to a model that would see `structuredContent` and nothing else. */
export function dropsContent(client: string | undefined, meta: JsonObject | undefined): boolean {
  const key = modelCallKey(client);
  return key !== undefined && meta?.[key] !== undefined;
}

/** A listed `outputSchema` makes `structuredContent` required, so those hosts get the tools without one. */
export function toolsFor(client: string | undefined, tools: Tool[]): Tool[] {
  return modelCallKey(client)
    ? tools.map((tool) => (tool.outputSchema ? { ...tool, outputSchema: undefined } : tool))
    : tools;
}

/**
 * Moves a tool's value from `structuredContent` into a text block. If the result is only a value, it keeps
 * both.
 */
export function contentResult(whole: CallToolResult, value: unknown): CallToolResult {
  const { structuredContent, ...result } = whole;
  if (value === undefined) {
    return result;
  }
  const text = JSON.stringify(value);
  const isValue = (block: ContentBlock) =>
    block.type === 'text' && (block.text === text || block.text === value);
  if (result.content.every(isValue)) {
    return { ...result, structuredContent };
  }
  return result.content.some(isValue)
    ? result
    : { ...result, content: [...result.content, { type: 'text', text }] };
}
