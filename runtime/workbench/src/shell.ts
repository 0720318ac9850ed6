// The frame around every page: the project's name, the pages, and how the build stands.

import type { Built, Catalog, View } from './catalog.ts';
import { type Child, fill, h, plural } from './dom.ts';
import { connectPage } from './pages/connect.ts';
import { contractPage } from './pages/contract.ts';
import { graphPage } from './pages/graph.ts';
import { problemsPage } from './pages/problems.ts';
import { routesPage } from './pages/routes.ts';
import { icon } from './show/icons.ts';
import { badge, button, duration, empty } from './show/parts.ts';
import { switchTheme } from './theme.ts';

export interface Shell {
  show(catalog: Catalog): void;
  /** Says that `routec dev` cannot be reached. */
  showOffline(reason: Child): void;
}

/** A page that is drawn anew each time. */
function redrawn(draw: (built: Built) => HTMLElement): View {
  const element = h('div');
  return { element, update: (built) => void fill(element, draw(built)) };
}

export function mountShell(): Shell {
  const pages: Record<string, View> = {
    Routes: routesPage(),
    Graph: graphPage(),
    Problems: redrawn(problemsPage),
    Contract: redrawn(contractPage),
    Connect: redrawn(connectPage),
  };
  const links = Object.keys(pages).map((name) => {
    const count = h('span');
    return { name, count, link: h('a', { href: `#/${name.toLowerCase()}` }, name, count) };
  });
  const project = h('div.project');
  const status = h('div.status', { role: 'status' });
  const banner = h('div', { role: 'alert' });
  const unbuilt = h('div');
  const theme = button(icon('theme'), switchTheme);
  theme.ariaLabel = 'Switch between light and dark';
  const nav = h(
    'nav',
    { ariaLabel: 'Pages' },
    links.map(({ link }) => link),
  );
  const main = h(
    'main',
    null,
    unbuilt,
    Object.values(pages).map(({ element }) => element),
  );
  fill(
    document.body,
    h('header.bar', null, h('img', { src: '/icon.svg', alt: 'routec' }), project, nav, status, theme),
    banner,
    main,
  );

  let catalog: Catalog | undefined;
  const draw = () => {
    const { name: open } = links.find(({ link }) => location.hash.startsWith(link.hash)) ?? {
      name: 'Routes',
    };
    const build = catalog?.build;
    for (const { name, link, count } of links) {
      link.ariaCurrent = name === open ? 'page' : null;
      pages[name]?.element.toggleAttribute('hidden', name !== open || !build);
      fill(count, catalog && countOf(name, catalog));
    }
    unbuilt.hidden = build !== undefined;
    if (catalog && build) {
      pages[open]?.update?.({ ...catalog, build });
    } else {
      fill(unbuilt, catalog && (catalog.problems.length > 0 ? problemsPage(catalog) : empty('Building…')));
    }
  };
  addEventListener('hashchange', draw);
  draw();

  return {
    show(now) {
      catalog = now;
      const plugin = now.build?.graph.plugin;
      document.title = `${plugin?.name ?? 'routec'} · Workbench`;
      fill(project, h('strong', null, plugin?.name ?? 'Workbench'), h('span.quiet', null, plugin?.version));
      fill(status, statusOf(now));
      fill(banner, bannerOf(now));
      draw();
    },
    showOffline(reason) {
      fill(status, badge('muted', 'Not connected'));
      fill(banner, h('p.banner.warn', null, reason));
    },
  };
}

function errorsOf({ problems }: Catalog) {
  return problems.filter(({ severity }) => severity === 'error');
}

function countOf(page: string, catalog: Catalog): Child {
  const problems = page === 'Problems' ? catalog.problems.length : 0;
  const changes = page === 'Contract' ? (catalog.build?.contract.changes.length ?? 0) : 0;
  const tone = problems > 0 && errorsOf(catalog).length > 0 ? 'bad' : 'warn';
  return problems + changes > 0 && h(`span.tally.${tone}`, null, String(problems + changes));
}

function statusOf(catalog: Catalog): Child {
  const { build } = catalog;
  const errors = errorsOf(catalog).length;
  if (errors > 0) {
    return badge('bad', plural(errors, 'error'));
  }
  return build
    ? badge('good', `${build.number > 1 ? 'Rebuilt' : 'Built'} in ${duration(build.ms)}`)
    : badge('accent', 'Building');
}

function bannerOf(catalog: Catalog): Child {
  const [first] = errorsOf(catalog);
  const link = h('a', { href: '#/problems' }, 'See the problems');
  const summary = h('span', null, first?.file && `${first.file}: `, first?.message);
  return (
    first &&
    catalog.build &&
    h('p.banner.bad', null, h('strong', null, 'Showing the last good build.'), summary, link)
  );
}
