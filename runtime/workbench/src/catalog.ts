// What `routec dev` tells the page after each attempt to build. compiler/internal/dev/workbench/catalog.go writes it.

import type { AnswerForms } from '../../src/hook/table.ts';
import type { Kind } from './kinds.gen.ts';

export type JsonObject = Record<string, unknown>;

export interface Support {
  state: 'supported' | 'degraded' | 'unavailable' | 'prohibited';
  evidence?: string;
  reason?: string;
}

export interface Route {
  id: string;
  kind: Kind;
  source: string;
  serverId?: string;
  config: {
    title?: string;
    description?: string;
    uri?: string;
    uriTemplate?: string;
    scopes?: string[];
  } & JsonObject;
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  contentHash: string;
  contractHash: string;
  capabilities: Record<string, Support>;
  facts?: { guards?: string[]; middleware?: string[] };
  provenance: { apps?: string[] };
}

export interface Span {
  file?: string;
  line?: number;
  column?: number;
  length?: number;
  lineText?: string;
  skipped?: number;
}

export interface Problem extends Span {
  code: string;
  severity: 'error' | 'warning' | 'notice';
  message: string;
  hint?: string;
  notes?: (Span & { message: string })[];
}

export interface Change {
  id: string;
  class: 'widening' | 'narrowing' | 'neutral';
  detail: string;
}

export interface Build {
  number: number;
  ms: number;
  graph: {
    plugin: { name: string; version: string };
    targets: string[];
    servers: { id: string; url?: string }[];
    routes: Route[];
  };
  /** By route id. */
  sources: Record<string, string[]>;
  entries: { name: string; file: string; routes: string[] }[];
  edit: { sources: string[]; routes: string[]; entries: string[] };
  /** What the previous build had and this one lacks. */
  removed: {
    sources: string[];
    routes: { id: string; kind: Kind; sources: string[]; entries: string[] }[];
    entries: string[];
  };
  urls: Record<string, string>;
  /** By canonical event, and then by host. */
  hooks: Record<string, Record<string, { native: string; sample: JsonObject; answers: AnswerForms }>>;
  contract: { committed: boolean; changes: Change[]; unreadable?: string };
}

export interface Catalog {
  dir: string;
  /** What `--target` named. */
  target?: string;
  /** The program and first arguments that start routec as this run was started. */
  launcher: string[];
  previewKey: string;
  problems: Problem[];
  /** The last good build. */
  build?: Build;
}

export type Built = Catalog & { build: Build };

/** A part of the page that follows the project. */
export interface View<Of = Built> {
  element: HTMLElement;
  update?(of: Of): void;
  dispose?(): void;
}

/** `inspect` for `tool:curator/inspect`, and `tool/before` for `event:tool/before`. */
export function nameOf({ id, serverId }: Route): string {
  const name = id.slice(id.indexOf(':') + 1);
  return serverId && name.startsWith(`${serverId}/`) ? name.slice(serverId.length + 1) : name;
}

/** The hosts that get a route, the portable one first. */
export function hostsOf({ capabilities }: Route): string[] {
  const ships = ({ state }: Support) => state === 'supported' || state === 'degraded';
  const hosts = Object.entries(capabilities).flatMap(([host, capability]) => (ships(capability) ? host : []));
  return hosts.sort((a, b) => Number(b === 'portable') - Number(a === 'portable'));
}

export function linkTo(routeId: string): string {
  return `#/routes/${encodeURI(routeId)}`;
}
