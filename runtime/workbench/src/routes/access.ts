// Who may call a route, what runs around it, and what its code can reach.

import type { Access } from '../api.ts';
import { type Build, linkTo, type Route } from '../catalog.ts';
import { type Child, h } from '../dom.ts';
import { textBlock } from '../show/code.ts';
import { card, title } from '../show/parts.ts';
import { withFacts } from './facts.ts';

export function showAccess(route: Route, { graph }: Build): Child {
  const { middleware = [], guards = [] } = route.facts ?? {};
  const code = (text: string) => h('code', null, text);
  const link = (id: string) =>
    h('a', { href: linkTo(id) }, graph.routes.find((other) => other.id === id)?.source ?? id);
  return h(
    'div.stack',
    null,
    list('Scopes', 'Over HTTP, a caller needs all of them.', route.config.scopes?.map(code)),
    list('Middleware', 'The outermost comes first.', middleware.map(link)),
    list('Guards', 'Each of these exports may refuse a call.', guards.map(code)),
    withFacts(route, ({ reach }) => card(title('Reach'), showReach(reach))),
  );
}

function list(name: string, remark: string, items: Child[] = []): Child {
  const rows = items.map((item) => h('li', null, item));
  return (
    rows.length > 0 && card([title(name), h('span.hint', null, remark)], h('ol.panel.listed', null, rows))
  );
}

function showReach(reach: Access[]): Child {
  if (reach.length === 0) {
    return h(
      'p.panel.quiet',
      null,
      'The contract records no use of files, the network, processes or variables.',
    );
  }
  return reach.map(({ what, through, in: holder, chain }) =>
    h(
      'details.access',
      null,
      h('summary', null, `It ${what}`, h('span.quiet', null, `, ${through}`, holder && `, in ${holder}`)),
      textBlock(chain.join('\n')),
    ),
  );
}
