// The routes by server and kind. Only the rows in view exist, so the list is as quick with thousands.

import { type Build, nameOf, type Route } from '../catalog.ts';
import { fill, h, plural } from '../dom.ts';
import { kinds } from '../kinds.gen.ts';
import { activityOf, onActivity } from '../run/activity.ts';
import { icon, kindIcon } from '../show/icons.ts';
import { badge } from '../show/parts.ts';

/** In pixels. styles/routes.css gives every row this height. */
const rowHeight = 30;
const spareRows = 10;

type Row = { heading: string; isServer: boolean; count?: number } | Route;

export interface RouteList {
  element: HTMLElement;
  show(build: Build): void;
  mark(id: string | undefined): void;
}

export function inListOrder(routes: readonly Route[]): Route[] {
  const order = Object.keys(kinds);
  const serverOf = ({ serverId }: Route) => (serverId === undefined ? '\uffff' : serverId);
  const byServer = (a: Route, b: Route) =>
    Number(serverOf(a) > serverOf(b)) - Number(serverOf(a) < serverOf(b));
  return routes.toSorted((a, b) => byServer(a, b) || order.indexOf(a.kind) - order.indexOf(b.kind));
}

/** Whether each word of a search is somewhere in a route's id, title, description or path. */
export function matcher(search: string): (route: Route) => boolean {
  const words = search.toLowerCase().split(/\s+/);
  return ({ id, source, config }) => {
    const text = `${id} ${source} ${config.title ?? ''} ${config.description ?? ''}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
}

function rowsOf(routes: Route[]): Row[] {
  const rows: Row[] = [];
  let group = { heading: '', isServer: false, count: 0 };
  for (const [index, route] of routes.entries()) {
    const before = routes[index - 1];
    const newServer = !before || before.serverId !== route.serverId;
    if (newServer) {
      rows.push({ heading: route.serverId ?? 'Project', isServer: true });
    }
    if (newServer || before.kind !== route.kind) {
      group = { heading: kinds[route.kind].many, isServer: false, count: 0 };
      rows.push(group);
    }
    group.count++;
    rows.push(route);
  }
  return rows;
}

/** `choose` is called when the user picks a route: by a click, an arrow key or Enter. */
export function routeList(choose: (id: string, how: 'click' | 'step' | 'enter') => void): RouteList {
  const search = h('input', { type: 'search', role: 'combobox', ariaExpanded: 'true', spellcheck: false });
  Object.assign(search, {
    id: 'search',
    ariaLabel: 'Search routes',
    placeholder: 'Search routes',
    autocomplete: 'off',
  });
  search.setAttribute('aria-controls', 'route-list');
  const sheet = h('div.rows', { role: 'listbox', id: 'route-list', ariaLabel: 'Routes' });
  const scroller = h('div.scroller', { tabIndex: -1 }, sheet);
  const total = h('footer', { role: 'status' });
  let all: Route[] = [];
  let found: Route[] = [];
  let rows: Row[] = [];
  let edited = new Set<string>();
  let chosen: string | undefined;

  const rowOf = (row: Row) => {
    if ('heading' in row) {
      const count = h('span.count', null, row.count?.toLocaleString('en'));
      return h(
        row.isServer ? 'div.row.server' : 'div.row.group',
        { role: 'presentation' },
        row.heading,
        count,
      );
    }
    const activity = activityOf(row.id);
    const properties = {
      role: 'option',
      id: `row-${row.id}`,
      title: row.id,
      ariaSelected: String(row.id === chosen),
    };
    return h(
      'div.row.route',
      { ...properties, onclick: () => choose(row.id, 'click') },
      kindIcon(row.kind),
      h('span.name', null, nameOf(row)),
      activity && badge(activity === 'asking' ? 'warn' : 'accent', activity),
      edited.has(row.id) && h('span.edited', { title: 'Changed by the last edit' }),
    );
  };
  const draw = () => {
    const first = Math.max(Math.floor(scroller.scrollTop / rowHeight) - spareRows, 0);
    sheet.style.height = `${rows.length * rowHeight}px`;
    sheet.style.paddingTop = `${first * rowHeight}px`;
    fill(sheet, rows.slice(first, first + Math.ceil(innerHeight / rowHeight) + 2 * spareRows).map(rowOf));
  };
  const filter = () => {
    found = all.filter(matcher(search.value));
    rows = rowsOf(found);
    const count = plural(all.length, 'route');
    fill(total, found.length < all.length ? `${found.length.toLocaleString('en')} of ${count}` : count);
    draw();
  };

  scroller.onscroll = draw;
  onActivity(draw);
  search.oninput = () => {
    scroller.scrollTop = 0;
    filter();
  };
  const onkeydown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Enter: 0 }[event.key];
    const at = found.findIndex(({ id }) => id === chosen);
    const next = step === undefined ? undefined : found[Math.min(Math.max(at + step, 0), found.length - 1)];
    if (next) {
      event.preventDefault();
      choose(next.id, step === 0 ? 'enter' : 'step');
    }
  };
  const box = h('div.search', null, icon('search'), search, h('kbd', { ariaHidden: 'true' }, '/'));
  return {
    element: h('aside.list', { onkeydown }, box, scroller, total),
    show(build) {
      all = inListOrder(build.graph.routes);
      edited = new Set(build.edit.routes);
      filter();
    },
    mark(id) {
      const top = rows.findIndex((row) => 'id' in row && row.id === id) * rowHeight;
      if (id !== chosen && top >= 0) {
        const lowest = top + 2 * rowHeight - scroller.clientHeight;
        scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), top - 2 * rowHeight);
      }
      chosen = id;
      search.setAttribute('aria-activedescendant', `row-${id}`);
      draw();
    },
  };
}
