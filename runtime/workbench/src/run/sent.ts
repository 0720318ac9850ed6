// A tool's result as each host gets it when its model calls the tool.

import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import { factsOf } from '../../../src/identity/hosts.ts';
import { contentResult } from '../../../src/mcp/readers.ts';
import { hostsOf, type Route } from '../catalog.ts';
import { type Child, h } from '../dom.ts';
import { jsonBlock } from '../show/code.ts';
import { part } from '../show/document.ts';
import { title } from '../show/parts.ts';

export function showSent(tool: Route, result: CallToolResult, value: unknown): Child {
  const getsBlocks = (host: string) => factsOf(host).meta?.modelCall !== undefined;
  const hosts = hostsOf(tool);
  const others = hosts.filter((host) => !getsBlocks(host));
  return h(
    'div.stack',
    null,
    section(hosts.filter(getsBlocks), contentResult(result, value), 'The model reads these blocks.'),
    section(others, result, 'The host chooses which of these its model reads.'),
  );
}

function section(hosts: string[], { content, structuredContent }: CallToolResult, remark: string): Child {
  return (
    hosts.length > 0 &&
    h(
      'section.document',
      { ariaLabel: hosts.join(', ') },
      h('div', null, title(hosts.join(', ')), h('p.hint', null, remark)),
      content.map((block) => part(block.type, showBlock(block))),
      structuredContent !== undefined && part('structured content', jsonBlock(structuredContent)),
    )
  );
}

function showBlock(block: ContentBlock): Child {
  if (block.type === 'text') {
    return h('p.plain', null, block.text);
  }
  return block.type === 'image' || block.type === 'audio'
    ? h('p.quiet', null, block.mimeType)
    : jsonBlock(block);
}
