// The Agent components. Each becomes a host element named after its node's kind. Values cross Flight as
// JSON text, so JSX and plain results agree on what a Date or a class instance turns into.

import type { AgentComponents, AgentElement, AgentNode } from '@agent-bundle/runtime';
import { RequestError } from '../error/error.ts';
import { toBase64, toJson } from './document.ts';
import { hostElement } from './element.ts';

/** An element that is a finished node, with no children to render. */
export function leaf(node: AgentNode): AgentElement {
  return hostElement('agent-node', { json: toJson(node) });
}

function needs(component: string, props: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(props)) {
    if (value === undefined || value === null) {
      throw new RequestError('invalid-result', `Agent.${component} needs the prop "${name}".`);
    }
  }
}

export const Agent: AgentComponents = {
  Result: ({ value, metadata, children, ...stray }) =>
    hostElement('agent-result', {
      json: toJson({ value, metadata, outcome: Reflect.get(stray, 'outcome') }),
      children,
    }),
  Text: ({ children }) => hostElement('agent-text', { kind: 'text', children }),
  Markdown: ({ children }) => hostElement('agent-text', { kind: 'markdown', children }),
  Context: ({ children }) => hostElement('agent-text', { kind: 'context', children }),
  Json: ({ value }) => leaf({ kind: 'json', value: value ?? null }),
  Image({ data, mimeType }) {
    needs('Image', { data, mimeType });
    return leaf({ kind: 'image', data: toBase64(data), mimeType });
  },
  Audio({ data, mimeType }) {
    needs('Audio', { data, mimeType });
    return leaf({ kind: 'audio', data: toBase64(data), mimeType });
  },
  Resource({ uri, name, mimeType, text, blob }) {
    needs('Resource', { uri, name });
    return leaf({ kind: 'resource', uri, name, mimeType, text, blob: blob && toBase64(blob) });
  },
  Progress({ completed, total, message }) {
    needs('Progress', { completed });
    return leaf({ kind: 'progress', completed, total, message });
  },
  Error({ code, children }) {
    needs('Error', { code });
    return hostElement('agent-error', { code, children });
  },
};
