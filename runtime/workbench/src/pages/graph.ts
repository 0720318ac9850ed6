// Pictures of the build, from sources through routes to entries: what the last edit changed, and then all.

import type { Build, View } from '../catalog.ts';
import { type Child, fill, h, plural } from '../dom.ts';
import { around, editOf, found, isEmpty, type Part, wholeOf } from '../graph/part.ts';
import { picture, type Scene } from '../graph/picture.ts';
import { icon } from '../show/icons.ts';
import { button, duration, empty } from '../show/parts.ts';

export function graphPage(): View {
  const label = 'Search modules and routes';
  const search = h('input', { type: 'search', ariaLabel: label, placeholder: label, spellcheck: false });
  const lead = h('p.lead');
  const holder = h('div.pictures');
  let shown: string | undefined;
  const heading = h(
    'div.identity',
    null,
    h('h1', null, 'Build graph'),
    h('div.status.search', null, icon('search'), search),
  );
  return {
    element: h('div.page.wide', null, heading, lead, holder),
    update({ build, previewKey }) {
      // A box stays open for as long as the build is the same. Each run of `routec dev` counts from 1.
      const identity = `${previewKey} ${build.number}`;
      if (identity !== shown) {
        shown = identity;
        search.oninput = () => fill(holder, picturesOf(build, search.value));
        fill(lead, summaryOf(build));
        fill(holder, picturesOf(build, search.value));
      }
    },
  };
}

function summaryOf({ number, edit, removed, entries, ms }: Build): string {
  const all = plural(entries.length, 'entry', 'entries');
  if (number === 1) {
    return `The first build made ${all} in ${duration(ms)}. Save a file, and what it rebuilds is shown here.`;
  }
  const deeds = Object.entries({ changed: edit, dropped: removed })
    .filter(([, { sources, routes }]) => sources.length + routes.length > 0)
    .map(
      ([verb, { sources, routes }]) =>
        `${verb} ${plural(sources.length, 'source')} and ${plural(routes.length, 'route')}`,
    );
  const rebuilt = `rebuilt ${edit.entries.length} of ${all} in ${duration(ms)}`;
  return `The last edit ${deeds.join(', ') || 'changed no route'}, and ${rebuilt}.`;
}

function picturesOf(build: Build, search: string): Child {
  const whole = wholeOf(build);
  const edit = editOf(build, whole);
  const fateOf: Scene['fateOf'] = (column, name) => {
    if (edit[column].has(name)) {
      return whole[column].has(name) ? 'changed' : 'removed';
    }
    return undefined;
  };
  const sections = Object.entries({ 'The last edit': edit, 'The whole build': whole }).flatMap(
    ([name, part]) => {
      const matching = found(part, search, build);
      return isEmpty(matching) ? [] : section(name, matching, fateOf);
    },
  );
  return sections.length > 0 ? sections : empty(search ? 'No module or route matches' : 'No routes');
}

/** A picture. Opening a box narrows it to what the box holds, and a trail leads back. */
function section(name: string, start: Part, fateOf: Scene['fateOf']): HTMLElement {
  const element = h('section', { ariaLabel: name });
  const draw = (steps: { label: string; part: Part }[]) => {
    const { label: here, part } = steps.at(-1) as (typeof steps)[number];
    const go = (next: typeof steps) => draw(next).focus();
    const back = steps
      .slice(0, -1)
      .map(({ label }, index) => [button(label, () => go(steps.slice(0, index + 1))), '›']);
    const heading = h('h2', { tabIndex: -1 }, here);
    const open: Scene['open'] = ({ label, column, members }) =>
      go([...steps, { label, part: around(part, column, members) }]);
    fill(element, h('div.actions', null, back, heading), picture(part, { fateOf, open }));
    return heading;
  };
  draw([{ label: name, part: start }]);
  return element;
}
