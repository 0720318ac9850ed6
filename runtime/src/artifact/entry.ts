// The two things that the compiler hands to the runtime: a generated entry and its host's table.

import type { AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import type { Target } from 'agent-bundle';
import type { Converters } from '../schema/schema.ts';
import type { Settings } from './settings.gen.ts';

export type JsonObject = Record<string, unknown>;

/** A route module's exports. */
export type RouteModule = Readonly<Record<string, unknown>>;

export interface EntryRoute {
  /** The contract hash that the code was bundled under. */
  hash: string;
  /** The module exports `when`, so it has to be loaded to be listed. */
  when?: boolean;
  /** The ids of the middleware around it, outermost first. */
  middleware?: string[];
}

export interface RenderOptions {
  /** Whatever stops this ends the render, with the same reason. */
  lifetime: { throwIfStopped(): void; race<Value>(work: Promise<Value>): Promise<Value> };
  progress(progress: AgentProgress): void;
}

/** The argument of every `start`. It is the same for all hosts. */
export interface Entry extends Converters {
  /** Such as `mcp/curator`, `bin` or `hooks/tool-before`. */
  name: string;
  /** The entry file's URL. */
  url: string;
  routes: Record<string, EntryRoute>;
  /** Imports the module of one of `routes`. */
  load(id: string): Promise<RouteModule> | undefined;
  /** No module of the entry can call `agent()`, so requests need not be followed through async code. */
  untracked?: boolean;
  /** Present with `store: 'postgres'`, in a server and in any entry that has state. See state/cluster.ts. */
  cluster?(): Promise<unknown>;
  /** Imports `request/middleware/chain.ts`. Present when some route has middleware. */
  middleware?(): Promise<unknown>;
  /** Present in a server that has a task, the second only with `store: 'postgres'`. See mcp/tasks/open.ts. */
  tasks?(): Promise<unknown>;
  storedTasks?(): Promise<unknown>;
  /** Present when the project has +instrumentation.ts. Its argument is the entry's artifact. */
  instrumentation?(): Promise<{ instrument(artifact: object): Promise<void> }>;
  /** Present when some route has JSX. */
  render?(): Promise<{ render(element: unknown, options: RenderOptions): Promise<AgentDocument> }>;
}

/** A route's effective config. The compiler has checked it against the keys of the route's kind. */
export interface RouteConfig {
  title?: string;
  description?: string;
  timeoutMs?: number;
  providers?: string[];
  _meta?: JsonObject;
  [key: string]: unknown;
}

/** One line of the contract. */
export interface RouteContract {
  id: string;
  kind: string;
  source: string;
  serverId?: string;
  config: RouteConfig;
  inputSchema?: JsonObject;
  outputSchema?: JsonObject;
  targets: string[];
  contentHash?: string;
  hash: string;
  /**
   * A tool's schemas as `tools/list` gives them, if they differ from the declared ones. The hash leaves them
   * out.
   */
  listed?: Pick<RouteContract, 'inputSchema' | 'outputSchema'>;
}

/** `tables/<entry name>.json`: the part of the contract that this entry serves on one host. */
export interface Table extends Settings {
  formatVersion: 1;
  host: Target;
  /** From the graph's hash. A hook talks only to a server of its own build. */
  build: string;
  plugin: { name: string; version: string; description?: string };
  server?: { name: string; requiredEnv?: string[]; args?: string[] };
  routes: RouteContract[];
  sharedServer?: string;
  events?: unknown;
}
