// What the transports serve: generated routes or a custom factory.

import type { AgentActor, AgentDocument } from '@agent-bundle/runtime';
import type {
  AuthInfo,
  McpRequestContext,
  McpServerFactory,
  ServerCapabilities,
  ServerContext,
  ServerEvent,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '../artifact/entry.ts';
import type { Observations } from '../request/call.ts';
import type { Cluster } from '../state/cluster.ts';
import type { Subscriptions } from './changes.ts';

export interface Connection {
  readonly transport: 'stdio' | 'http';
  /** The server object lasts between requests, so it must notify its client of changes itself. */
  readonly lasting: boolean;
  /** What the SDK tells a factory. */
  readonly context: McpRequestContext;
  /** Given for a session that replicas share. */
  readonly subscriptions?: Subscriptions;
  /** Added to the observations of each request. */
  readonly observed?: Observations;
  /**
   * Set when the request's headers have already failed their check. It throws once `when` has passed, so the
   * tool never runs.
   */
  readonly onceAvailable?: () => never;
}

/** What the program that starts a generated server may add to it. */
export interface Additions {
  /** Declared even where no route needs them. */
  readonly capabilities?: ServerCapabilities;
  /** Who a request on stdio acts as. */
  actorIn?(ctx: ServerContext): AgentActor | undefined;
  /** Sees each document before it is projected. */
  onDocument?(ctx: ServerContext, document: AgentDocument, routeId: string): Promise<void>;
  /** The same for a task, which has no request by then. What it gives is added to the result's `_meta`. */
  onTaskDocument?(
    meta: JsonObject | undefined,
    document: AgentDocument,
    routeId: string,
  ): JsonObject | undefined;
}

export interface Service {
  /** The names of the tools that export `when`. */
  readonly gated?: readonly string[];
  /** Gives the 403 for an HTTP request that needs scopes which its caller lacks. */
  challenge?(request: Request, body: unknown, authInfo?: AuthInfo): Promise<Response | undefined>;
  /** Present when the server has replicas. */
  readonly cluster?: Promise<Cluster>;
  createServer(connection: Connection): ReturnType<McpServerFactory>;
  /** Has a replica run its share of the stored tasks, before any request has come. */
  takeTasks?(): Promise<unknown> | undefined;
  /** Takes no more tasks from other replicas, and waits for those that run here. */
  drain?(patienceMs: number): Promise<void>;
  /** Calls back when a route says that a list or a resource changed. Gives the way to stop. */
  watch?(listener: (change: ServerEvent) => void): () => void;
}
