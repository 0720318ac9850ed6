// The matrix of routes against reach, and what opens under a row.

import { type Child, h } from '../../../../runtime/workbench/src/dom.ts';
import { countColumn, matrixColumns, note, number, ownersColumn, tag, visible } from './cells.ts';
import { anyVariable, contradictsHint, type Guard, phrases, powers, type Reach, type Row } from './model.ts';
import { type Column, table } from './table.ts';

const columns: Column<Row>[] = [
  {
    title: 'Route',
    key: (row) => row.id,
    cell: (row) => [
      h('button.name.opener', { ariaExpanded: 'false' }, visible(row.id)),
      row.opaque && tag('offers more than is listed', 'warn'),
      note(row.project.dir),
    ],
  },
  ...matrixColumns<Row>((row) => row.reach),
  { title: 'Annotations', key: (row) => hintsOf(row).join(), cell: hintTags },
  {
    title: 'Guards',
    key: (row) => row.guards.map(({ kind }) => kind).join(),
    cell: (row) => row.guards.map((guard) => tag(guard.kind, isPartial(row, guard) ? 'plain' : 'good')),
  },
  ownersColumn((row) => row.owners),
  { title: 'Hosts', key: (row) => row.hosts.join(), cell: (row) => note(row.hosts.join(', ')) },
  countColumn('Tokens', (row) => row.listing?.tokens),
];

export function routesView(rows: Row[]): Child {
  return table(columns, rows, detail);
}

function hintsOf({ annotations = {} }: Row): string[] {
  return Object.entries(annotations)
    .filter(([key]) => key.endsWith('Hint'))
    .map(([key, value]) => `${value ? '' : 'not '}${key.slice(0, -'Hint'.length)}`);
}

function hintTags(row: Row): Child {
  return hintsOf(row).map((hint) =>
    hint === 'readOnly' && contradictsHint(row) ? tag('readOnly, but can write', 'bad') : tag(hint),
  );
}

/** Whether some calls get past a guard unchecked. */
function isPartial(row: Row, { kind, hosts = row.hosts, failsOpen }: Guard): boolean {
  return kind === 'auth' || kind === 'scopes' || failsOpen === true || hosts.length < row.hosts.length;
}

function describeGuard({ kind, route = kind, scopes = [], hosts = [], failsOpen }: Guard): string {
  switch (kind) {
    case 'auth':
      return `${route} checks each request over HTTP, and none over stdio`;
    case 'scopes':
      return `A caller over HTTP needs the scopes ${scopes.join(', ')}`;
    case 'hook':
      return `${route} can deny it on ${hosts.join(', ')}${failsOpen ? ', and lets it through if the hook fails' : ''}`;
  }
  return `Its own ${kind} can refuse a call`;
}

function describeReach(reach: Reach): string[] {
  return powers.flatMap((power) => {
    if (power !== 'env') {
      return reach[power] ? [`${phrases[power]}, through ${reach[power].join(', ')}`] : [];
    }
    return Object.entries(reach.env ?? {}).map(
      ([name, origins]) =>
        `Reads ${name === anyVariable ? 'any environment variable' : name}, through ${origins.join(', ')}`,
    );
  });
}

/** Quotes a path for a shell, since this command is there to be copied. */
function shellWord(text: string): string {
  const path = text.startsWith('-') ? `./${text}` : text;
  return /^[\w./:@+-]+$/.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}

function detail(row: Row): Child {
  const reach = describeReach(row.reach);
  const hasChains = reach.length > 0 && row.project.routes.some(({ id }) => id === row.id);
  const why = `routec inspect ${shellWord(row.project.dir)} --why ${shellWord(row.id)}`;
  const { listing } = row;
  return h(
    'dl',
    null,
    fact('Description', [row.description ?? 'None']),
    fact('Reach', reach.length > 0 ? reach : ['Nothing']),
    fact('Guards', row.guards.length > 0 ? row.guards.map(describeGuard) : ['None in this project']),
    row.middleware && fact('Middleware', row.middleware),
    fact('Called', [`${row.name}, in the plugin ${row.project.plugin}`]),
    listing && fact('Listing', [`${number(listing.bytes)} bytes, about ${number(listing.tokens)} tokens`]),
    fact('Source', [row.source], 'code'),
    hasChains && fact('Chain of imports', [why], 'code'),
  );
}

function fact(name: string, lines: string[], element: 'div' | 'code' = 'div'): Child {
  const values = lines.map((line) => h(element, null, visible(line)));
  return [h('dt', null, name), h('dd', null, values)];
}
