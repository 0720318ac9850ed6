// Shows the document that a route gave, node by node.

import type { AgentDocument, AgentNode } from '@agent-bundle/runtime';
import { type Child, h } from '../dom.ts';
import { jsonBlock, textBlock } from './code.ts';
import { markdown } from './markdown.ts';
import { callout } from './parts.ts';

export function showDocument({ root, value }: AgentDocument): HTMLElement {
  const valueIsShown = root.children.some(
    (node) => node.kind === 'json' && JSON.stringify(node.value) === JSON.stringify(value),
  );
  const parts = [
    ...root.children.map((node) => part(node.kind, content(node))),
    ...(value === undefined || valueIsShown ? [] : [part('value', jsonBlock(value))]),
    ...(root.metadata ? [part('metadata', jsonBlock(root.metadata))] : []),
  ];
  return h(
    'div.document',
    null,
    parts.length > 0 ? parts : h('p.quiet', null, 'The route returned nothing.'),
  );
}

export function part(label: string, body: Child): HTMLElement {
  return h('div.part', null, h('span.part-kind', null, label), body);
}

function content(node: AgentNode): Child {
  switch (node.kind) {
    case 'text':
    case 'context':
      return h('p.plain', null, node.text);
    case 'markdown':
      return markdown(node.text);
    case 'json':
      return jsonBlock(node.value);
    case 'image':
      return h('img', {
        src: `data:${node.mimeType};base64,${node.data}`,
        alt: `An image, ${node.mimeType}`,
      });
    case 'audio':
      return h('audio', { src: `data:${node.mimeType};base64,${node.data}`, controls: true });
    case 'binary':
      return h('p.quiet', null, `${atob(node.data).length} bytes`);
    case 'resource':
      return h(
        'div',
        null,
        h('p.plain', null, h('strong', null, node.name), ' ', h('code', null, node.uri)),
        node.text && textBlock(node.text),
      );
    case 'progress':
      return h('p.quiet', null, node.message ?? String(node.completed));
    case 'error':
      return callout('bad', node.code, node.message);
  }
}
