// How a client reaches each server and stays connected across rebuilds.

import type { Built } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { jsonBlock, textBlock } from '../show/code.ts';
import { button, card, empty, page, title } from '../show/parts.ts';

const newsMs = 2000;

export function connectPage({ build, dir, target, launcher }: Built): HTMLElement {
  const [command, ...first] = launcher;
  const flags = target ? ['--target', target] : [];
  const cards = build.graph.servers.map(({ id, url }) => {
    const http = url ?? build.urls[id];
    const config = {
      mcpServers: { [id]: { command, args: [...first, 'dev', '--stdio', id, ...flags, dir] } },
    };
    return card(
      title(id),
      h(
        'div.panel.stack',
        null,
        http &&
          copyable(
            url ? 'It runs elsewhere' : 'Streamable HTTP, for as long as this run lasts',
            textBlock(http),
          ),
        !url && copyable("Stdio, for a host's config. It watches and builds by itself.", jsonBlock(config)),
      ),
    );
  });
  return page(
    'Connect',
    'A client keeps its connection across rebuilds, and is told when the lists change.',
    cards.length > 0 ? cards : empty('No servers', 'Add a route under src/mcp/<server>/tools.'),
  );
}

function copyable(label: string, block: HTMLElement): HTMLElement {
  let revert: ReturnType<typeof setTimeout> | undefined;
  const say = (news: string) => {
    fill(copy, news);
    clearTimeout(revert);
    revert = setTimeout(() => fill(copy, 'Copy'), newsMs);
  };
  const copy = button('Copy', () =>
    navigator.clipboard.writeText(block.textContent ?? '').then(
      () => say('Copied'),
      () => say('The browser did not allow it'),
    ),
  );
  return h('div.copyable', null, h('div.actions', null, h('p.quiet', null, label), copy), block);
}
