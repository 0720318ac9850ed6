// Opens a request around some work: the deadline, the route's module, the scope and the async context.

import { randomUUID } from 'node:crypto';
import type { AgentRequest } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { capabilityOf, loadRoute, type Route } from '../artifact/load.ts';
import type { Call } from './call.ts';
import { insideRequest, outsideRequest } from './current.ts';
import { detachedClient } from './detached.ts';
import { reportFault } from './fault.ts';
import { unwatchedLifetime } from './lifetime.ts';
import { openScope, type Scope } from './scope.ts';

export interface Steps<Prepared, Result> {
  /** Runs before the scope opens, so that bad input costs no provider and no notice. */
  prepare?(route: Route): Prepared | Promise<Prepared>;
  /** `request` is made at its first call. Most routes never ask for it. */
  run(route: Route, request: () => AgentRequest, prepared: Prepared): Result | Promise<Result>;
}

/** Runs steps in a request for the call's route. It rejects with whatever stopped them. */
export async function withRequest<Prepared, Result>(
  artifact: Artifact,
  call: Call,
  steps: Steps<Prepared, Result>,
): Promise<Result> {
  const capability = capabilityOf(artifact, call.routeId);
  const lifetime = unwatchedLifetime(
    call.routeId,
    call.signal,
    capability.config.timeoutMs ?? call.defaultTimeoutMs,
  );
  // A route that ends before the event loop turns needs no watching.
  process.nextTick(lifetime.watch);
  const { signal } = lifetime;
  let scope: Scope | undefined;
  let over = false;

  const proceed = async (): Promise<Result> => {
    const route = await loadRoute(artifact, call.routeId);
    const prepared = (await steps.prepare?.(route)) as Prepared;
    lifetime.throwIfStopped();
    const { routeId, surface } = call;
    const invocation = Object.freeze({ id: randomUUID(), routeId, kind: capability.kind, surface });
    scope = await openScope({ artifact, capability, invocation, signal, observed: call.observed ?? {} });
    if (over) {
      // The request was given up while its scope was opening.
      await closeScope(scope, call);
    }
    lifetime.throwIfStopped();
    const { context } = scope;
    let made: AgentRequest | undefined;
    const request = () => {
      made ??= Object.freeze({
        invocation,
        signal: signal(),
        actor: call.actor,
        client: call.client ?? detachedClient,
        progress: { report: async (progress) => (over ? undefined : call.progress?.(progress)) },
        ...context,
      } satisfies AgentRequest);
      return made;
    };
    const run = () => steps.run(route, request, prepared);
    return artifact.entry.untracked ? run() : insideRequest(request, run);
  };

  try {
    return await lifetime.race(outsideRequest(proceed));
  } finally {
    over = true;
    lifetime.end();
    if (scope?.close) {
      await closeScope(scope, call);
    }
  }
}

/** The route's work is done by now, so a failure to clean up is reported and does not replace its result. */
async function closeScope(scope: Scope, call: Call): Promise<void> {
  try {
    await outsideRequest(() => scope.close?.());
  } catch (error) {
    reportFault({ routeId: call.routeId }, error);
  }
}
