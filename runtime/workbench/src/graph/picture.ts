// Draws a part of the build as boxes and lines, with what the last edit did marked.

import { linkTo } from '../catalog.ts';
import { type Child, h, svg } from '../dom.ts';
import { kindIcon } from '../show/icons.ts';
import { type GraphNode, layOut } from './layout.ts';
import { type Column, columns, type Part } from './part.ts';

const rowHeight = 34;
const mostNamed = 20;

/** Where each column starts and ends, in hundredths of the picture's width. */
const places = {
  sources: { name: 'Sources', start: 0, end: 35 },
  routes: { name: 'Routes', start: 43, end: 71 },
  entries: { name: 'Entries', start: 79, end: 100 },
};

export interface Scene {
  fateOf(column: Column, name: string): 'changed' | 'removed' | undefined;
  /** Called when the user opens a folded box. */
  open(node: GraphNode): void;
}

export function picture(part: Part, scene: Scene): HTMLElement {
  const nodes = layOut(part);
  const all = Object.values(nodes).flat();
  const height = Math.max(...columns.map((column) => nodes[column].length)) * rowHeight;
  const trace = (node?: GraphNode) => {
    const lit = new Set(node && [...reach(node, 'inputs'), ...reach(node, 'outputs')]);
    for (const [other, box] of boxes) {
      box.classList.toggle('dim', lit.size > 0 && !lit.has(other));
    }
    for (const { from, to, path } of edges) {
      path.classList.toggle('dim', lit.size > 0 && !(lit.has(from) && lit.has(to)));
    }
  };
  const boxes = new Map(all.map((node) => [node, boxOf(node, scene, trace)]));
  const edited = new Set(
    all.filter(({ column, members }) => members.some((name) => scene.fateOf(column, name))),
  );
  const edges = all.flatMap((from) =>
    [...from.outputs].map((to) => {
      const marked = edited.has(from) && edited.has(to);
      return { from, to, marked, path: edgeOf(from, to, marked) };
    }),
  );
  const lists = columns.map((column) => {
    const { name, start, end } = places[column];
    const own = nodes[column].map((node) => boxes.get(node));
    const list = h('section.column', { ariaLabel: name }, h('h3', null, name), own);
    Object.assign(list.style, { left: `${start}%`, width: `${end - start}%` });
    return list;
  });
  // Marked edges come last, to lie on top.
  const paths = edges.toSorted((a, b) => Number(a.marked) - Number(b.marked)).map(({ path }) => path);
  const lines = svg(
    'svg',
    { viewBox: `0 0 100 ${height}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    ...paths,
  );
  const element = h('div.graph', null, lines, lists);
  element.style.height = `${height}px`;
  return element;
}

function reach(node: GraphNode, way: 'inputs' | 'outputs'): GraphNode[] {
  return [node, ...[...node[way]].flatMap((next) => reach(next, way))];
}

function boxOf(node: GraphNode, scene: Scene, trace: (node?: GraphNode) => void): HTMLElement {
  const { label, column, kind, members, row } = node;
  const [changed = [], removed = []] = (['changed', 'removed'] as const).map((fate) =>
    members.filter((name) => scene.fateOf(column, name) === fate),
  );
  const name = [kind && kindIcon(kind), h('span.name', null, h('bdi', null, label))];
  const box =
    members.length > 1
      ? h(
          'button.node.folded',
          { type: 'button', onclick: () => scene.open(node) },
          name,
          tally(members, changed, removed),
        )
      : h(
          'a.node',
          { tabIndex: 0, ...(kind && removed.length === 0 && { href: linkTo(label) }) },
          name,
          removed.length > 0 && h('span.count', null, column === 'sources' ? 'no longer used' : 'removed'),
          changed.length > 0 && h('span.edited', { role: 'img', ariaLabel: 'changed by the last edit' }),
        );
  const [on, off] = [() => trace(node), () => trace()];
  Object.assign(box, { onmouseenter: on, onfocus: on, onmouseleave: off, onblur: off });
  box.title = [label, members.length > 1 ? [listOf('Changed', changed), listOf('Removed', removed)] : []]
    .flat(2)
    .join('\n');
  box.classList.toggle('rebuilt', changed.length > 0);
  box.classList.toggle('removed', removed.length === members.length);
  box.style.top = `${row * rowHeight}px`;
  return box;
}

/** Such as `300`, `300 changed` or `2 changed of 300`. */
function tally(members: string[], changed: string[], removed: string[]): Child {
  const count = (names: string[]) => names.length.toLocaleString('en');
  const fates = Object.entries({ changed, removed })
    .flatMap(([fate, names]) => (names.length > 0 ? `${count(names)} ${fate}` : []))
    .join(', ');
  const others = changed.length + removed.length < members.length;
  return h('span.count', null, [fates, others && count(members)].filter(Boolean).join(' of '));
}

function listOf(heading: string, names: string[]): string[] {
  const rest = names.length > mostNamed ? [`and ${names.length - mostNamed} more`] : [];
  return names.length > 0 ? [`${heading}:`, ...names.slice(0, mostNamed), ...rest] : [];
}

function edgeOf(from: GraphNode, to: GraphNode, marked: boolean): SVGElement {
  const [left, right] = [places[from.column].end, places[to.column].start];
  const [top, bottom] = [from, to].map(({ row }) => (row + 0.5) * rowHeight);
  const middle = (left + right) / 2;
  const d = `M${left} ${top}C${middle} ${top} ${middle} ${bottom} ${right} ${bottom}`;
  return svg('path', { d, class: marked ? 'rebuilt' : '' });
}
