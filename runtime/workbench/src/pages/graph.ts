// A picture of the build, from sources through routes to entries, with what the last edit rebuilt marked.

import { type Build, linkTo, type View } from '../catalog.ts';
import { fill, h, plural, svg } from '../dom.ts';
import { inListOrder, matcher } from '../routes/list.ts';
import { icon, kindIcon } from '../show/icons.ts';
import { duration, empty } from '../show/parts.ts';
import { type Columns, type GraphNode, layOut } from './layout.ts';

const rowHeight = 34;
/** Where each column starts and ends, in hundredths of the picture's width. */
const spans = [
  [0, 31],
  [42, 69],
  [80, 100],
] as const;

export function graphPage(): View {
  const search = h('input', {
    type: 'search',
    ariaLabel: 'Show only these routes',
    placeholder: 'Show only these routes',
  });
  const lead = h('p.lead');
  const holder = h('div');
  let build: Build | undefined;
  const draw = () => {
    if (build) {
      const routes = inListOrder(build.graph.routes).filter(matcher(search.value));
      fill(lead, summaryOf(build));
      fill(holder, routes.length > 0 ? picture(layOut(build, routes)) : empty('No route matches'));
    }
  };
  search.oninput = draw;
  const heading = h(
    'div.identity',
    null,
    h('h1', null, 'Build graph'),
    h('div.status.search', null, icon('search'), search),
  );
  return {
    element: h('div.page.wide', null, heading, lead, holder),
    update(now) {
      build = now.build;
      draw();
    },
  };
}

function summaryOf({ number, edit, entries, ms }: Build): string {
  const all = plural(entries.length, 'entry', 'entries');
  if (number === 1) {
    return `The first build made ${all} in ${duration(ms)}. Save a file, and what it rebuilds is marked here.`;
  }
  const changed = `${plural(edit.sources.length, 'source')} and ${plural(edit.routes.length, 'route')}`;
  return `The last edit changed ${changed}, and rebuilt ${edit.entries.length} of ${all} in ${duration(ms)}.`;
}

function picture(columns: Columns): HTMLElement {
  const height = Math.max(...columns.map((column) => column.length)) * rowHeight;
  const boxes = new Map<GraphNode, HTMLElement>();
  const edges: [GraphNode, GraphNode, SVGElement][] = [];
  const trace = (node?: GraphNode) => {
    const lit = new Set(node && [...reach(node, 'inputs'), ...reach(node, 'outputs')]);
    for (const [other, box] of boxes) {
      box.classList.toggle('dim', lit.size > 0 && !lit.has(other));
    }
    for (const [from, to, edge] of edges) {
      edge.classList.toggle('dim', lit.size > 0 && !(lit.has(from) && lit.has(to)));
    }
  };
  const lists = columns.map((column, index) => {
    const [start, end] = spans[index as 0 | 1 | 2];
    for (const node of column) {
      boxes.set(node, boxOf(node, trace));
      for (const to of node.outputs) {
        edges.push([node, to, edgeOf(node, to, end, spans[index + 1]?.[0] ?? end)]);
      }
    }
    const name = ['Sources', 'Routes', 'Entries'][index];
    const list = h(
      'section.column',
      { ariaLabel: name },
      h('h3', null, name),
      column.map((node) => boxes.get(node)),
    );
    Object.assign(list.style, { left: `${start}%`, width: `${end - start}%` });
    return list;
  });
  // Marked edges come last, to lie on top.
  const paths = edges.toSorted(([a], [b]) => Number(a.edited) - Number(b.edited)).map(([, , edge]) => edge);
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

function boxOf(node: GraphNode, trace: (node?: GraphNode) => void): HTMLElement {
  const { label, kind, members, edited, row } = node;
  const [on, off] = [() => trace(node), () => trace()];
  const properties = {
    title: label,
    tabIndex: 0,
    onmouseenter: on,
    onfocus: on,
    onmouseleave: off,
    onblur: off,
  };
  const link = kind && members.size === 1 ? { href: linkTo(label) } : {};
  const box = h(
    edited ? 'a.node.rebuilt' : 'a.node',
    { ...properties, ...link },
    kind && kindIcon(kind),
    h('span.name', null, h('bdi', null, label)),
    members.size > 1 && h('span.count', null, members.size.toLocaleString('en')),
    edited && h('span.edited', { role: 'img', ariaLabel: 'changed by the last edit' }),
  );
  box.style.top = `${row * rowHeight}px`;
  return box;
}

function edgeOf(from: GraphNode, to: GraphNode, left: number, right: number): SVGElement {
  const [top, bottom] = [from, to].map(({ row }) => (row + 0.5) * rowHeight);
  const middle = (left + right) / 2;
  const d = `M${left} ${top}C${middle} ${top} ${middle} ${bottom} ${right} ${bottom}`;
  return svg('path', { d, class: from.edited && to.edited ? 'rebuilt' : '' });
}
