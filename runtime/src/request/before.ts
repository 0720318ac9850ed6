// The steps that lead up to a request, in their order, and the closing of what they opened.

import type { AgentInvocation, AgentRequest } from '@agent-bundle/runtime';
import { loadRoute } from '../artifact/load.ts';
import { platform } from '../platform/platform.ts';
import { outsideRequest } from './current.ts';
import { detachedClient } from './detached.ts';
import { reportFault } from './fault.ts';
import { checkInput } from './input.ts';
import type { Run } from './run.ts';
import { closeScope, emptyScope, openScope, type Scope } from './scope.ts';

export async function loadModule(run: Run): Promise<void> {
  run.route = await loadRoute(run.artifact, run.call.routeId);
}

/**
 * For a route with `when`, the check waits until `when` has passed. Its message would reveal the schema to a
 * refused caller.
 */
export function checkInputEarly(run: Run): Promise<void> | undefined {
  return run.route.module.when || run.call.onceAvailable ? undefined : checkInput(run);
}

export function invocationOf({ call: { routeId, surface }, contract }: Run): AgentInvocation {
  // Copied so that V8 does not allocate it in the old generation: see `runPipeline` in invoke.ts.
  return Object.freeze(
    Object.assign({}, { id: platform.randomUUID(), routeId, kind: contract.kind, surface }),
  );
}

export function openRequest(run: Run): Promise<void> {
  run.lifetime.throwIfStopped();
  run.opening ??= open(run);
  return run.opening;
}

async function open(run: Run): Promise<void> {
  const { artifact, call, contract, lifetime, invocation = invocationOf(run) } = run;
  const { actor, observed = {} } = call;
  const scope = emptyScope({ artifact, contract, invocation, observed, actor, signal: lifetime.signal });
  await openScope(scope);
  run.scope = scope;
  if (run.isOver) {
    // The request was given up while its scope was opening.
    await closeRequest(scope);
  }
  lifetime.throwIfStopped();
  let made: AgentRequest | undefined;
  run.request = () => {
    made ??= requestOf(run, scope);
    return made;
  };
}

export function reporterOf(run: Run): AgentRequest['progress']['report'] {
  return async (progress) => (run.isOver ? undefined : run.call.progress?.(progress));
}

function requestOf(run: Run, { invocation, signal, context }: Scope): AgentRequest {
  const { call } = run;
  return Object.freeze({
    invocation,
    signal: signal(),
    actor: call.actor,
    client: call.client ?? detachedClient,
    progress: { report: reporterOf(run) },
    ...context,
  }) as AgentRequest;
}

/** The route's work is done by now, so a failure to clean up is reported and does not replace its result. */
export async function closeRequest(scope: Scope): Promise<void> {
  try {
    await outsideRequest(() => closeScope(scope));
  } catch (error) {
    reportFault({ routeId: scope.invocation.routeId }, error);
  }
}
