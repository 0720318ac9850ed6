// Makes documents, and reads what every surface needs from one.

import type { AgentDocument, AgentNode } from '@agent-bundle/runtime';
import { messageOf, RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { documentLimits, tooLarge } from './limits.ts';

export type ErrorNode = Extract<AgentNode, { kind: 'error' }>;

export function documentOf(
  children: AgentNode[],
  value?: unknown,
  metadata?: Record<string, unknown>,
): AgentDocument {
  return {
    version: 1,
    status: children.some((node) => node.kind === 'error') ? 'error' : 'success',
    root: { kind: 'result', children, ...(metadata && { metadata }) },
    ...(value !== undefined && { value }),
  };
}

const leftOut = new WeakMap<AgentDocument['root'], unknown[]>();

/**
 * Records values that a route gave but that are not in its document, such as a nested Result's. A hook looks
 * among them for a decision that would be lost.
 */
export function withLeftOut(document: AgentDocument, values: unknown[]): AgentDocument {
  if (values.length > 0) {
    leftOut.set(document.root, values);
  }
  return document;
}

export function leftOutOf(document: AgentDocument): unknown[] {
  return leftOut.get(document.root) ?? [];
}

export function errorDocument(code: string, message: string): AgentDocument {
  return documentOf([{ kind: 'error', code, message }]);
}

/** The first error of a failed document. */
export function errorOf(document: AgentDocument): ErrorNode | undefined {
  return document.root.children.find((node) => node.kind === 'error');
}

/** The nodes to show. A value with no nodes is shown as its JSON, for clients that read only the content. */
export function shownNodes({ root, value }: AgentDocument): AgentNode[] {
  const nodes = root.children.filter((node) => node.kind !== 'progress');
  return nodes.length === 0 && value !== undefined ? [{ kind: 'json', value }] : nodes;
}

/** The document for a plain value: a string is text, bytes are binary, and other JSON is the value. */
export function plainDocument(result: unknown): AgentDocument {
  if (result === undefined) {
    return documentOf([]);
  }
  if (typeof result === 'string') {
    return documentOf([{ kind: 'text', text: withinLimit(result) }]);
  }
  if (result instanceof Uint8Array) {
    return documentOf([{ kind: 'binary', data: withinLimit(toBase64(result)) }]);
  }
  const value: unknown = JSON.parse(withinLimit(toJson(result)));
  // JSON makes null of a function or a symbol.
  return withLeftOut(documentOf([{ kind: 'json', value }], value), value === null && result ? [result] : []);
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value, replace) ?? 'null';
  } catch (cause) {
    throw new RequestError('invalid-result', `The result is not JSON: ${messageOf(cause)}`, { cause });
  }
}

/** Bytes become base64. A Map, a Response and the like are refused, as they would silently turn into `{}`. */
function replace(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) {
    return value;
  }
  const original = this[key];
  if (original instanceof Uint8Array) {
    return toBase64(original);
  }
  const tag = (value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag];
  // An object with a tag and no keys would become `{}`. A promise is refused even if it has keys.
  if (value instanceof Promise || (tag !== undefined && Object.keys(value).length === 0)) {
    throw new Error(`${key ? `"${key}"` : 'it'} is a ${tag}`);
  }
  return value;
}

export function toBase64(data: string | Uint8Array): string {
  return typeof data === 'string' ? data : platform.encode(data, 'base64');
}

function withinLimit(text: string): string {
  if (platform.byteLength(text) > documentLimits.bytes) {
    throw tooLarge('bytes');
  }
  return text;
}
