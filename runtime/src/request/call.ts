// What a surface hands to the request path.

import type { AgentActor, AgentClient, AgentInvocation, AgentProgress } from '@agent-bundle/runtime';
import type { CanonicalEvent, MiddlewareProps } from 'agent-bundle';

/** What a surface saw of its caller. */
export interface Observations {
  readonly mcp?: {
    readonly transport: 'stdio' | 'http';
    readonly clientInfo?: { readonly name: string; readonly version: string };
    /** The request's `_meta`. */
    readonly meta?: Readonly<Record<string, unknown>>;
    /** A tool call's arguments as they were sent. */
    readonly arguments?: unknown;
    /** Asks the client for its directory. Present when it can be asked. */
    readonly root?: () => Promise<string | undefined>;
  };
  readonly event?: { readonly canonical: CanonicalEvent; readonly native: unknown };
}

export interface Call {
  readonly routeId: string;
  readonly surface: AgentInvocation['surface'];
  /** Checked against `inputSchema`, and given to the route as `input`. */
  readonly input?: unknown;
  /** Keys that `input` keeps whatever the schema strips: a resource's `uri`. */
  readonly fixedInput?: Readonly<Record<string, unknown>>;
  /** The props of a route that takes no `input`: a script's `argv`, an event's `canonical` and `native`. */
  readonly props?: Readonly<Record<string, unknown>>;
  readonly signal?: AbortSignal;
  /** The deadline when the route's config has none. With neither, the request may run for ever. */
  readonly defaultTimeoutMs?: number;
  /** What the surface saw of its caller. Only the features read it. */
  readonly observed?: Observations;
  readonly actor?: AgentActor;
  readonly client?: AgentClient;
  /**
   * Present on protocol 2026-07-28, where a question ends the call and the client calls again with the
   * answer.
   */
  readonly round?: { isWaiting(): boolean; abandon(): void };
  /** Set when this only asks about the route, such as whether to show its help, and does not call it. */
  readonly skipsMiddleware?: boolean;
  /** Set when this completes an argument of the route, and does not call it. */
  readonly completion?: MiddlewareProps['completion'];
  /** Called once `when` has let the caller in, before the input is checked. Its throw ends the call there. */
  onceAvailable?(): void;
  /** Called when nothing has refused the call, and the route's function is about to run. */
  onRun?(): void;
  progress?(progress: AgentProgress): void | Promise<void>;
  /** Told of a fault: a throw that `mapError` did not take, a time-out. By default its stack goes to stderr. */
  onFault?(error: unknown): void;
}
