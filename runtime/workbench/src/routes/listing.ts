// How a tool is listed to the model on each host.

import { factsOf } from '../../../src/identity/hosts.ts';
import { toolsFor } from '../../../src/mcp/readers.ts';
import type { Listing } from '../api.ts';
import { type Child, h, plural } from '../dom.ts';
import { jsonBlock } from '../show/code.ts';
import { card, tabs, title } from '../show/parts.ts';

export function showListing({ entry, cost, names }: Listing): Child {
  const on = (host: string, name: string) => () =>
    h(
      'div.stack',
      null,
      h('p', null, 'The model calls it ', h('code', null, name), '. This is its entry in tools/list:'),
      jsonBlock(toolsFor(factsOf(host).client, [entry])[0]),
    );
  const hosts = Object.entries(names).map(([host, name]) => [host, on(host, name)]);
  const { bar, panel } = tabs('Host', Object.fromEntries(hosts));
  const size = h('span.hint', null, `up to about ${plural(cost.tokens, 'token')}`);
  return hosts.length > 0 && card([title('What the model is sent'), size, bar], panel);
}
