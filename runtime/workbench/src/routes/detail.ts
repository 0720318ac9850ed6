// One route: what it is, and tabs to try it and to read it.

import { type Built, linkTo, nameOf, type Route, type View } from '../catalog.ts';
import { type Child, fill, h } from '../dom.ts';
import { kinds } from '../kinds.gen.ts';
import { preview } from '../run/preview.ts';
import { runner } from '../run/runner.ts';
import { simulator } from '../run/simulator.ts';
import { kindIcon } from '../show/icons.ts';
import { tabs } from '../show/parts.ts';
import { showAccess } from './access.ts';
import { hostBadges, showContract, showHosts, showSource } from './facts.ts';

const trials = { Run: ({ id }: Route) => runner(id), Simulate: simulator, Preview: preview };

function trialOf(route: Route): [string, View] | undefined {
  const { trial } = kinds[route.kind];
  return trial && [trial, trials[trial](route)];
}

export function detail(first: Route, start: Built): View {
  const [trialName, trial] = trialOf(first) ?? [];
  const heading = h('header.heading');
  let route = first;
  let built = start;
  const facts: Record<string, () => Child> = {
    Schemas: () => showContract(route),
    Source: () => showSource(route, built.build),
    Hosts: () => showHosts(route),
    Access: () => showAccess(route, built.build),
  };
  // The trial is hidden, not removed, while another tab is open: an App's iframe would reload.
  const showing = (content: () => Child) => () => {
    const child = content();
    trial?.element.toggleAttribute('hidden', child !== undefined);
    return child;
  };
  const contents = { ...(trialName && { [trialName]: () => undefined }), ...facts };
  const { bar, panel } = tabs(
    'Route',
    Object.fromEntries(Object.entries(contents).map(([name, content]) => [name, showing(content)])),
  );
  return {
    element: h('article.detail', null, heading, bar, panel, trial?.element),
    update(now) {
      const before = route;
      built = now;
      route = now.build.graph.routes.find(({ id }) => id === first.id) ?? route;
      fill(heading, headingOf(route));
      trial?.update?.(now);
      if (JSON.stringify(route) !== JSON.stringify(before)) {
        fill(panel, facts[panel.ariaLabel ?? '']?.());
      }
    },
    dispose: () => trial?.dispose?.(),
  };
}

function headingOf(route: Route): Child {
  const { config, kind, serverId, provenance } = route;
  const apps = provenance.apps ?? (config.app ? [`app:${serverId}/${config.app}`] : []);
  return [
    h(
      'div.identity',
      null,
      kindIcon(kind),
      h('h1', null, nameOf(route)),
      h('span.quiet', null, config.title),
      h('div.status', null, hostBadges(route)),
    ),
    config.description && h('p.lead', null, config.description),
    h(
      'p.where',
      null,
      h('span', null, serverId ? `${kinds[kind].one} of ${serverId}` : kinds[kind].one),
      h('span.path', null, route.source),
      serverId &&
        typeof config.name === 'string' &&
        h('span', null, 'Listed as ', h('code', null, config.name)),
      (config.uri ?? config.uriTemplate) && h('span.path', null, config.uri ?? config.uriTemplate),
      config.scopes?.length ? h('span', null, 'Needs ', h('code', null, config.scopes.join(' '))) : undefined,
      apps.map((app) => h('a', { href: linkTo(app) }, `Preview in ${app.slice(app.indexOf('/') + 1)}`)),
    ),
  ];
}
