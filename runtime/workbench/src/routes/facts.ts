// What the graph says of a route: its schemas, its config, its source and its state on each host.

import { type Facts, readFacts, readSource } from '../api.ts';
import type { Build, JsonObject, Route, Support } from '../catalog.ts';
import { type Child, fill, h, messageOf } from '../dom.ts';
import { describe, resolve, type Schema } from '../form/schema.ts';
import { jsonBlock, sourceBlock } from '../show/code.ts';
import { badge, callout, card, select, type Tone, tabs, title } from '../show/parts.ts';
import { showListing } from './listing.ts';

const tones: Record<Support['state'], Tone> = {
  supported: 'good',
  degraded: 'warn',
  unavailable: 'bad',
  prohibited: 'muted',
};

export function hostBadges({ capabilities }: Route): Child {
  return Object.entries(capabilities).map(([host, { state }]) =>
    badge(tones[state], state === 'supported' ? host : `${host}: ${state}`),
  );
}

function table(headings: string[], rows: Child[][]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: Child[]) =>
    h(
      'tr',
      null,
      cells.map((cell) => h(tag, null, cell)),
    );
  return h(
    'table.table',
    null,
    row('th', headings),
    rows.map((cells) => row('td', cells)),
  );
}

/** Shows what only `routec dev` can say of a route, once it has answered. */
export function withFacts(route: Route, show: (facts: Facts) => Child): HTMLElement {
  const holder = h('div');
  readFacts(route.id).then(
    (facts) => fill(holder, show(facts)),
    (error) => fill(holder, callout('bad', 'It cannot be shown', messageOf(error))),
  );
  return holder;
}

export function showHosts(route: Route): Child {
  const rows = Object.entries(route.capabilities).map(([host, { state, evidence, reason }]) => [
    h('strong', null, host),
    badge(tones[state], state),
    reason ?? evidence,
  ]);
  return h(
    'div.stack',
    null,
    h('section.card', null, table(['Host', 'State', 'Why'], rows)),
    route.kind === 'tool' && withFacts(route, ({ listing }) => listing && showListing(listing)),
  );
}

export function showContract(route: Route): Child {
  const hashes = h(
    'p.hint',
    null,
    'Contract ',
    h('code', null, route.contractHash),
    ' · Content ',
    h('code', null, route.contentHash),
  );
  return h(
    'div.stack',
    null,
    route.inputSchema && schemaCard('Input', route.inputSchema),
    route.outputSchema && schemaCard('Output', route.outputSchema),
    card(title('Config'), h('div.panel', null, jsonBlock(route.config))),
    hashes,
  );
}

function schemaCard(name: string, root: JsonObject): HTMLElement {
  const rows = fieldRows(root, root, '', 0);
  const { bar, panel } = tabs(name, {
    ...(rows.length > 0 && { Fields: () => table(['Name', 'Type', 'Description'], rows) }),
    'JSON Schema': () => jsonBlock(root),
  });
  return card([title(name), bar], panel);
}

const deepestRow = 3;

function fieldRows(given: Schema, root: Schema, prefix: string, depth: number): Child[][] {
  const schema = resolve(given, root);
  if (depth > deepestRow) {
    return [];
  }
  if (schema.items) {
    return fieldRows(schema.items, root, `${prefix}[]`, depth + 1);
  }
  return Object.entries(schema.properties ?? {}).flatMap(([name, member]) => {
    const { description, default: fallback, enum: choices } = resolve(member, root);
    const path = prefix ? `${prefix}.${name}` : name;
    const row = [
      [h('span.name', null, path), schema.required?.includes(name) && h('span.required', null, 'required')],
      h(
        'span.type',
        null,
        choices?.map((choice) => JSON.stringify(choice)).join(' | ') ?? describe(member, root),
      ),
      [description, fallback !== undefined && [' Default: ', h('code', null, JSON.stringify(fallback))]],
    ];
    return [row, ...fieldRows(member, root, path, depth + 1)];
  });
}

export function showSource(route: Route, { sources }: Build): Child {
  const id = route.provenance.apps?.[0] ?? route.id;
  const files = select('File', sources[id] ?? [route.source], route.source);
  const body = h('div');
  const load = async () => {
    const path = files.value;
    const shown = await readSource(id, path).then(
      (text) => sourceBlock(path, text),
      (error) => h('div.panel', null, callout('muted', 'No source', messageOf(error))),
    );
    if (files.value === path) {
      fill(body, shown);
    }
  };
  files.onchange = load;
  load();
  return card(files.length > 1 ? files : h('code', null, route.source), body);
}
