import type { Kind } from '../catalog.ts';
import { h, svg } from '../dom.ts';

/** Strokes on a grid of 16. */
const paths = {
  tool: 'M9 1.5 3 9h4.5L7 14.5 13 7H8.5z',
  resource: 'M4 2h5l3.5 3.5V14H4zM9 2v3.5h3.5',
  prompt: 'M2.5 3h11v8H7l-3 2.5V11H2.5z',
  app: 'M2 3h12v10H2zM2 6h12',
  view: 'M1.5 8q6.5-8 13 0-6.5 8-13 0zM8 7.2v1.6',
  auth: 'M3.5 7.5h9v6h-9zM5.5 7.5V5a2.5 2.5 0 0 1 5 0v2.5',
  entry: 'M9 2.5h4.5v11H9M2 8h8M7 5l3 3-3 3',
  cli: 'm3 4.5 3.5 3.5L3 11.5M8.5 12H13',
  script: 'M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5',
  'event-route': 'M1.5 8h3l2-5 3 10 2-5h3',
  provider: 'M6 2v3M10 2v3M4 5h8v2.5a4 4 0 0 1-8 0zM8 11.5V14',
  state: 'M3 4c0-2.7 10-2.7 10 0s-10 2.7-10 0v8c0 2.7 10 2.7 10 0V4M3 8c0 2.7 10 2.7 10 0',
  skill: 'M8 4.5Q5.5 2.5 2 3v9q3.5-.5 6 1.5 2.5-2 6-1.5V3q-3.5-.5-6 1.5v9',
  search: 'M2.5 7a4.5 4.5 0 1 0 9 0 4.5 4.5 0 0 0-9 0M10.5 10.5 14 14',
  theme: 'M2 8a6 6 0 1 0 12 0A6 6 0 0 0 2 8M8 2v12M10.5 3v10',
  remove: 'm4 4 8 8M12 4l-8 8',
} satisfies Record<Kind, string> & Record<string, string>;

export function icon(name: keyof typeof paths): SVGElement {
  return svg(
    'svg',
    { class: 'icon', viewBox: '0 0 16 16', 'aria-hidden': 'true' },
    svg('path', { d: paths[name] }),
  );
}

/** A kind's icon, in its colour. */
export function kindIcon(kind: Kind): HTMLElement {
  return h(`span.kind.kind-${kind}`, null, icon(kind));
}
