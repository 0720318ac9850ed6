// The build's contract against the committed contract.json.

import { type Built, type Change, linkTo } from '../catalog.ts';
import { type Child, h, plural } from '../dom.ts';
import { badge, callout, card, empty, page, type Tone, title } from '../show/parts.ts';

const classes: [Change['class'], Tone, string][] = [
  ['widening', 'warn', 'May let the model do more'],
  ['narrowing', 'accent', 'Lets the model do less'],
  ['neutral', 'muted', 'Neither more nor less'],
];

export function contractPage({ build }: Built): HTMLElement {
  const ids = new Set(build.graph.routes.map(({ id }) => id));
  return page(
    'Contract',
    'What a model may do with this build, against the committed contract.json.',
    contentOf(),
  );

  function contentOf(): Child {
    const { committed, changes, unreadable } = build.contract;
    const snapshot = h('code', null, 'routec contract snapshot');
    if (!committed) {
      return empty(
        'No contract is committed',
        'Run ',
        snapshot,
        ' and commit contract.json. Changes then show here.',
      );
    }
    if (unreadable) {
      return callout('bad', 'The committed contract cannot be read', unreadable);
    }
    if (changes.length === 0) {
      return empty('No changes', 'The build offers exactly what was committed.');
    }
    const groups = classes.map(([name, tone, meaning]) => {
      const own = changes.filter((change) => change.class === name);
      const heading = [
        badge(tone, name),
        title(meaning),
        h('span.status.quiet', null, plural(own.length, 'change')),
      ];
      return own.length > 0 && card(heading, h('table.table.changes', null, own.map(rowOf)));
    });
    return [groups, h('p.quiet', null, 'To accept them, run ', snapshot, '.')];
  }

  function rowOf({ id, detail }: Change): HTMLElement {
    const name = ids.has(id) ? h('a.name', { href: linkTo(id) }, id) : h('span.name', null, id);
    return h('tr', null, h('td', null, name), h('td', null, detail));
  }
}
