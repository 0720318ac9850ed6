// The list of routes, beside the one that the address names.

import { type Built, linkTo, type View } from '../catalog.ts';
import { fill, h } from '../dom.ts';
import { detail } from '../routes/detail.ts';
import { inListOrder, routeList } from '../routes/list.ts';
import { empty } from '../show/parts.ts';

export function routesPage(): View {
  const holder = h('div.content');
  let built: Built | undefined;
  let shown: (View & { id: string }) | undefined;

  const list = routeList((id, how) => {
    // Routes that the arrow keys only pass over are left out of the browser's history.
    if (history.state === 'step' && (how === 'step' || location.hash === linkTo(id))) {
      history.replaceState(how, '', linkTo(id));
    } else if (location.hash !== linkTo(id)) {
      history.pushState(how, '', linkTo(id));
    }
    showChosen();
    if (how === 'enter') {
      const control = holder.querySelector<HTMLElement>('.form :is(input, textarea, select, button)');
      (control ?? holder.querySelector<HTMLElement>('[role=tab]'))?.focus();
    }
  });
  // Once the user focuses such a route, it stays in the history.
  holder.addEventListener('focusin', () => history.state === 'step' && history.replaceState(null, ''));

  const showChosen = () => {
    const routes = built?.build.graph.routes ?? [];
    const named = location.hash.startsWith('#/routes/');
    const route = named
      ? routes.find(({ id }) => linkTo(id) === location.hash)
      : (routes.find(({ id }) => id === shown?.id) ?? inListOrder(routes)[0]);
    if (route && !named) {
      // Put the route in the address, so that the Back button returns to this route.
      history.replaceState(null, '', linkTo(route.id));
    }
    list.mark(route?.id);
    if (!route || route.id !== shown?.id) {
      shown?.dispose?.();
      shown = built && route && { ...detail(route, built), id: route.id };
      fill(holder, shown?.element ?? empty('There is no such route', 'Choose one from the list.'));
    }
    if (built) {
      shown?.update?.(built);
    }
  };

  return {
    element: h('div.routes', null, list.element, holder),
    update(now) {
      built = now;
      list.show(now.build);
      showChosen();
    },
  };
}
