// One call on its way through the pipeline.

import type { AgentDocument, AgentInvocation, AgentRequest } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract } from '../artifact/entry.ts';
import type { Route } from '../artifact/load.ts';
import type { Call } from './call.ts';
import type { Lifetime } from './lifetime.ts';
import type { Scope } from './scope.ts';

/** The members that can change stand in the order in which the steps set them. */
export interface Run {
  readonly artifact: Artifact;
  readonly call: Call;
  readonly contract: RouteContract;
  readonly lifetime: Lifetime;
  /** Set only where middleware needs it before the request is open. */
  invocation?: AgentInvocation;
  route: Route;
  /** Set once the input has passed its check. */
  props?: object;
  /** The request opens only once, whether middleware or the route needs it first. */
  opening?: Promise<void>;
  scope?: Scope;
  /** What `agent()` returns. It is made at the first call, and most routes never ask for it. */
  request: () => AgentRequest;
  /** What the route returned. */
  result: unknown;
  document: AgentDocument;
  /** What `mapError` was offered. */
  thrown?: unknown;
  /** `mapError` gave no message, so the document has the thrown error's own. */
  showsThrown?: boolean;
  /** The caller has its outcome, though a route that ignores its signal may still be running. */
  isOver?: boolean;
}

/** A step ends the call by throwing. One with nothing to wait for returns nothing, and costs no promise. */
export type Step = (run: Run) => void | Promise<void>;

/** Runs `route` inside the middleware with these ids. It never rejects. */
export type RunMiddleware = (
  run: Run,
  ids: readonly string[],
  route: () => Promise<AgentDocument>,
) => Promise<AgentDocument>;
