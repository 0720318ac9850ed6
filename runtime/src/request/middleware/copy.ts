// A document that middleware has edited, or has kept as JSON.

import type { AgentDocument, AgentNode } from '@agent-bundle/runtime';
import { documentOf, plainDocument, toJson } from '../../document/document.ts';
import { RequestError } from '../../error/error.ts';

/** The members of each kind of node that must be text. */
const texts: Record<AgentNode['kind'], readonly string[]> = {
  text: ['text'],
  markdown: ['text'],
  context: ['text'],
  json: [],
  image: ['data', 'mimeType'],
  audio: ['data', 'mimeType'],
  binary: ['data'],
  resource: ['uri', 'name'],
  progress: [],
  error: ['code', 'message'],
};

export function isDocument(value: unknown): value is AgentDocument {
  const { version, root } = (value ?? {}) as Partial<AgentDocument>;
  return version === 1 && root?.kind === 'result' && Array.isArray(root.children);
}

/** It takes only what a document holds, so neither a stale `status` nor the `error`. */
export function copiedDocument(given: AgentDocument, original?: AgentDocument): AgentDocument {
  const { root, value } = plainDocument({ root: given.root, value: given.value }).value as AgentDocument;
  root.children.forEach(checkNode);
  return withValue(documentOf(root.children, original ? original.value : value, root.metadata), value);
}

/** A plain value is also shown as a node, which must not keep what was taken out of the value. */
export function withValue({ root, value: old }: AgentDocument, value: unknown): AgentDocument {
  const shown = old === undefined ? undefined : toJson(old);
  const children = root.children.flatMap((node): AgentNode[] => {
    if (node.kind !== 'json' || toJson(node.value) !== shown) {
      return [node];
    }
    return value === undefined ? [] : [{ kind: 'json', value }];
  });
  return documentOf(children, value, root.metadata);
}

function checkNode(node: AgentNode, index: number): void {
  const members = Object.hasOwn(texts, node?.kind) ? texts[node.kind] : undefined;
  if (!members?.every((member) => typeof Reflect.get(node, member) === 'string')) {
    throw new RequestError('invalid-result', `root.children[${index}] is not a node of a document.`);
  }
}
