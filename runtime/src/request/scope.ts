// Where features plug into the pipeline. A request's scope (no relation to OAuth's scopes) holds its
// identity, state and providers. Features fill it in before the route runs, and it closes afterwards.

import type { AgentActor, AgentIdentity, AgentInvocation, AgentRequestScope } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract } from '../artifact/entry.ts';
import type { Observations } from './call.ts';

/** Who a request is from. */
export interface Caller extends Omit<AgentIdentity, 'plugin'> {
  /** These two may be known when the rest of the lineage is not. */
  readonly conversation?: string;
  readonly root?: string;
}

export interface Scope {
  readonly artifact: Artifact;
  readonly contract: RouteContract;
  readonly invocation: AgentInvocation;
  readonly observed: Observations;
  readonly actor?: AgentActor;
  signal(): AbortSignal;
  /** The first feature sets the caller, and later features may refine it. */
  caller: Caller;
  /** The rest of what `agent()` returns. It begins as the identity, and later features add to it. */
  context: { -readonly [Key in keyof AgentRequestScope]?: AgentRequestScope[Key] };
  /** Runs newest first, once, however the request ended: even when the route ignores its signal and runs on. */
  readonly closing: (() => unknown)[];
}

/** Runs outside any request. Its throw fails the request. */
export type Feature = (scope: Scope) => void | Promise<void>;

const plugged = new WeakMap<Artifact, readonly Feature[]>();

/** Sets the features of each later request of the artifact, on every surface. */
export function plug(artifact: Artifact, features: readonly Feature[]): void {
  plugged.set(artifact, features);
}

/** A scope that no feature has filled in yet. */
export function emptyScope({
  artifact,
  contract,
  invocation,
  observed,
  actor,
  signal,
}: Omit<Scope, 'caller' | 'context' | 'closing'>): Scope {
  return {
    artifact,
    contract,
    invocation,
    observed,
    actor,
    signal,
    caller: undefined as never,
    context: {},
    closing: [],
  };
}

/** Runs the features in order. When it rejects, nothing is left open. */
export async function openScope(scope: Scope): Promise<void> {
  const features = plugged.get(scope.artifact);
  if (!features) {
    throw new Error(`no adapter has plugged its features into ${scope.artifact.entry.name}`);
  }
  try {
    for (const feature of features) {
      const pending = feature(scope);
      if (pending) {
        await pending;
      }
    }
  } catch (error) {
    await closeScope(scope);
    throw error;
  }
}

export async function closeScope({ closing }: Scope): Promise<void> {
  for (let work = closing.pop(); work; work = closing.pop()) {
    await work();
  }
}
