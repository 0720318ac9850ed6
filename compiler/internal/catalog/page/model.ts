// The catalog's JSON, as catalog.go declares it, and the rows that the page makes of it.

export const powers = ['read', 'write', 'network', 'process', 'env', 'native', 'dynamic'] as const;
export type Power = (typeof powers)[number];

export const phrases: Record<Power, string> = {
  read: 'Reads files',
  write: 'Writes files',
  network: 'Uses the network',
  process: 'Starts processes',
  env: 'Reads variables',
  native: 'Loads native code',
  dynamic: 'Runs dynamic code',
};

export const firstParty = 'first-party code';
export const anyVariable = '*';

export type Reach = Partial<Record<Exclude<Power, 'env'>, string[]>> & { env?: Record<string, string[]> };

export interface Cost {
  bytes: number;
  tokens: number;
}

export interface Guard {
  kind: string;
  route?: string;
  scopes?: string[];
  hosts?: string[];
  failsOpen?: boolean;
}

export interface Route {
  id: string;
  kind: string;
  server?: string;
  name: string;
  source: string;
  description?: string;
  owners: string[];
  annotations?: Record<string, unknown>;
  guards: Guard[];
  middleware?: string[];
  reach: Reach;
  hosts: string[];
  listing?: Cost;
}

export interface Server {
  id: string;
  mode: string;
  command?: string;
  url?: string;
  owners: string[];
  hosts: string[];
  auth: boolean;
  secrets: string[];
  reach: Reach;
  tools: number;
  listing?: Cost;
}

export interface Project {
  dir: string;
  plugin: string;
  owners: string[];
  hosts: string[];
  opaque: string[];
  servers: Server[];
  routes: Route[];
}

export interface Catalog {
  projects: Project[];
}

export interface Row extends Route {
  project: Project;
  /** It offers more than the catalog can list. */
  opaque: boolean;
  /** All that a search looks at, in lower case. */
  text: string;
}

/** Every route, and a row for each opaque server or file, so that none of them looks like nothing. */
export function rowsOf({ projects }: Catalog): Row[] {
  return projects.flatMap((project) => {
    const ids = new Set(project.routes.map(({ id }) => id));
    const standIns = project.opaque.filter((id) => !ids.has(id)).map((id) => standIn(project, id));
    return [...standIns, ...project.routes].map((route) => ({
      ...route,
      project,
      opaque: project.opaque.includes(route.id),
      text: searchText(project, route),
    }));
  });
}

function standIn(project: Project, id: string): Route {
  const server = project.servers.find((known) => `server:${known.id}` === id);
  const { owners, hosts } = server ?? project;
  return {
    id,
    kind: server ? 'server' : 'file',
    server: server?.id,
    name: id,
    source: `${project.dir}/agent-bundle.config.ts`.replace(/^\.\//, ''),
    description: server?.command ?? server?.url,
    owners,
    hosts,
    guards: server?.auth ? [{ kind: 'auth' }] : [],
    // Hosts load these files, and routec does not read them.
    reach: server?.reach ?? { dynamic: [firstParty] },
  };
}

function searchText(project: Project, route: Route): string {
  const { id, name, source, description, owners, reach } = route;
  const origins = powers.flatMap((power) => originsOf(reach, power));
  return [id, name, source, description, project.plugin, ...owners, ...origins, ...variablesOf(reach)]
    .join('\n')
    .toLowerCase();
}

export function variablesOf(reach: Reach): string[] {
  return Object.keys(reach.env ?? {});
}

export function originsOf(reach: Reach, power: Power): string[] {
  return power === 'env' ? [...new Set(Object.values(reach.env ?? {}).flat())] : (reach[power] ?? []);
}

export function reaches(reach: Reach, power: Power): boolean {
  return reach[power] !== undefined;
}

/** A process, an addon and dynamic code were not analysed, and can do all the rest. */
export function isUnbounded(reach: Reach): boolean {
  return reaches(reach, 'process') || reaches(reach, 'native') || reaches(reach, 'dynamic');
}

/** It says that it only reads, and its code can write. */
export function contradictsHint({ annotations, reach }: Route): boolean {
  return annotations?.readOnlyHint === true && reaches(reach, 'write');
}
