// Turns a document into MCP's three kinds of result: a tool's, a resource's and a prompt's.

import type { AgentDocument, AgentNode } from '@agent-bundle/runtime';
import {
  type CallToolResult,
  type ContentBlock,
  type GetPromptResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import type { RouteContract } from '../artifact/entry.ts';
import { errorOf, shownNodes } from '../document/document.ts';
import { passedContent } from '../document/passed.ts';
import { isObject } from './shapes.ts';

type Contents = ReadResourceResult['contents'][number];

const octetStream = 'application/octet-stream';

export function toolResult(document: AgentDocument, tool: RouteContract): CallToolResult {
  const { status, root, value } = document;
  const content = passedContent(document) ?? shownNodes(document).flatMap((node) => blocksOf(node, tool));
  const result: CallToolResult = { content };
  // A client checks any structured content against the output schema, which an error's need not match.
  if (value !== undefined && !(status === 'error' && tool.outputSchema)) {
    result.structuredContent = value;
  }
  if (status === 'error') {
    result.isError = true;
  }
  return withMetadata(result, root.metadata);
}

export function promptResult(document: AgentDocument, prompt: RouteContract): GetPromptResult {
  throwIfFailed(document);
  const { description } = prompt.config;
  const { value, root } = document;
  if (isObject(value) && Array.isArray(value.messages)) {
    return withMetadata({ description, ...value, messages: value.messages.map(fullMessage) }, root.metadata);
  }
  const blocks = shownNodes(document).flatMap((node) => blocksOf(node, prompt));
  const messages = blocks.map((content) => ({ role: 'user' as const, content }));
  return withMetadata({ description, messages }, root.metadata);
}

export function resourceResult(
  document: AgentDocument,
  resource: RouteContract,
  uri: string,
): ReadResourceResult {
  if (errorOf(document)?.code === 'not-found') {
    throw new ResourceNotFoundError(uri, errorOf(document)?.message || undefined);
  }
  throwIfFailed(document);
  const { mimeType } = resource.config as ResourceConfig;
  const { value, root } = document;
  if (isObject(value) && Array.isArray(value.contents) && value.contents.every(isContents)) {
    const contents = value.contents.map((one) => ({ mimeType, ...one, uri: one.uri ?? uri }));
    return withMetadata({ ...value, contents }, root.metadata);
  }
  const nodes = joinProse(shownNodes(document));
  return withMetadata({ contents: nodes.flatMap((node) => contentsOf(node, uri, mimeType)) }, root.metadata);
}

/** Resources and prompts have no `isError`, so their failures are protocol errors. */
export function throwIfFailed(document: AgentDocument): void {
  const error = errorOf(document);
  if (error) {
    const { InvalidParams, InternalError } = ProtocolErrorCode;
    const code = error.code === 'invalid-input' ? InvalidParams : InternalError;
    throw new ProtocolError(code, error.message, { code: error.code });
  }
}

function withMetadata<Result extends object>(result: Result, _meta: object | undefined): Result {
  return _meta ? { ...result, _meta } : result;
}

function blocksOf(node: AgentNode, route: RouteContract): ContentBlock[] {
  switch (node.kind) {
    case 'text':
    case 'markdown':
    case 'context':
      return [{ type: 'text', text: node.text }];
    case 'json':
      return [{ type: 'text', text: JSON.stringify(node.value) }];
    case 'error':
      return [{ type: 'text', text: `[${node.code}] ${node.message}` }];
    case 'image':
    case 'audio':
      return [{ type: node.kind, data: node.data, mimeType: node.mimeType }];
    case 'binary':
      return [{ type: 'resource', resource: { uri: route.id, mimeType: octetStream, blob: node.data } }];
    case 'resource': {
      const { uri, name, mimeType } = node;
      const [resource] = embedded(node);
      return [resource ? { type: 'resource', resource } : { type: 'resource_link', uri, name, mimeType }];
    }
    case 'progress':
      return [];
  }
}

function embedded({ uri, mimeType, text, blob }: Extract<AgentNode, { kind: 'resource' }>): Contents[] {
  if (text !== undefined) {
    return [{ uri, mimeType, text }];
  }
  return blob === undefined ? [] : [{ uri, mimeType, blob }];
}

function contentsOf(node: AgentNode, uri: string, mimeType: string | undefined): Contents[] {
  switch (node.kind) {
    case 'text':
    case 'context':
      return [{ uri, mimeType: mimeType ?? 'text/plain', text: node.text }];
    case 'markdown':
      return [{ uri, mimeType: mimeType ?? 'text/markdown', text: node.text }];
    case 'json':
      return [{ uri, mimeType: mimeType ?? 'application/json', text: JSON.stringify(node.value) }];
    case 'image':
    case 'audio':
      return [{ uri, mimeType: node.mimeType, blob: node.data }];
    case 'binary':
      return [{ uri, mimeType: mimeType ?? octetStream, blob: node.data }];
    case 'resource': {
      const contents = embedded(node);
      return contents.length > 0 ? contents : [{ uri, mimeType: 'text/uri-list', text: node.uri }];
    }
    case 'progress':
    case 'error':
      return [];
  }
}

/** Neighbouring paragraphs are one text: most clients show only a resource's first contents. */
function joinProse(nodes: AgentNode[]): AgentNode[] {
  const joined: AgentNode[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    if (last && isProse(last) && isProse(node)) {
      const kind = last.kind === 'markdown' ? last.kind : node.kind;
      joined[joined.length - 1] = { kind, text: `${last.text}\n\n${node.text}` };
    } else {
      joined.push(node);
    }
  }
  return joined;
}

function isProse(node: AgentNode): node is Extract<AgentNode, { text: string }> {
  return node.kind === 'text' || node.kind === 'markdown' || node.kind === 'context';
}

/** Tells MCP's `contents` from JSON data that happens to have a key of that name. */
function isContents(value: unknown): value is Contents {
  return isObject(value) && (typeof value.text === 'string' || typeof value.blob === 'string');
}

/** A message's content may be given as a bare string. */
function fullMessage(message: { role: 'user' | 'assistant'; content: ContentBlock | string }) {
  const { content } = message;
  return {
    ...message,
    content: typeof content === 'string' ? { type: 'text' as const, text: content } : content,
  };
}
