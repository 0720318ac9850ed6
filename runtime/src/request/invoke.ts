// The one request pipeline. MCP, the CLI, scripts, hooks and tests differ only in how they fill in a Call and
// present the document.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { imported } from '../artifact/imported.ts';
import { contractOf } from '../artifact/load.ts';
import { platform } from '../platform/platform.ts';
import { checkInputEarly, closeRequest, loadModule, openRequest } from './before.ts';
import type { Call } from './call.ts';
import { insideRequest, outsideRequest } from './current.ts';
import { failedDocument, mapError } from './failure.ts';
import { checkScopes } from './granted.ts';
import { unwatchedLifetime } from './lifetime.ts';
import type { Run, RunMiddleware, Step } from './run.ts';
import { telemetryOf } from './telemetry.ts';
import {
  callRoute,
  checkInputLate,
  checkPrecondition,
  checkResult,
  checkWhen,
  makeDocument,
  prepareProps,
} from './within.ts';

/**
 * The steps before `agent()` works. Input is checked before the request opens, so bad input runs no provider
 * and spends no notice.
 */
const beforeRequest: readonly Step[] = [checkScopes, loadModule, checkInputEarly, openRequest];

/** Where `agent()` works. */
const inRequest: readonly Step[] = [
  checkWhen,
  checkInputLate,
  prepareProps,
  checkPrecondition,
  callRoute,
  makeDocument,
  checkResult,
];

/**
 * Runs a route, inside its middleware. It never rejects: a failure is a document whose status is `error`, and
 * `errorOf` gives its code. That is `route-failed` for a throw; docs/results.md lists the others.
 */
export function invoke(artifact: Artifact, call: Call): Promise<AgentDocument> {
  return telemetryOf(artifact)?.route(call, (traced) => answer(artifact, traced)) ?? answer(artifact, call);
}

/** As `invoke`, with other code of the route in place of its function, such as `complete`. No input is checked. */
export function invokeInstead(
  artifact: Artifact,
  call: Call,
  work: (run: Run) => Promise<AgentDocument>,
): Promise<AgentDocument> {
  return answer(artifact, call, (run) =>
    run.lifetime.race(proceed(run, [checkScopes, loadModule, openRequest], work)),
  );
}

async function answer(artifact: Artifact, call: Call, route = runUnwrapped): Promise<AgentDocument> {
  try {
    const work = hasMiddleware(artifact, call) ? (run: Run) => runWrapped(run, route) : route;
    return await runPipeline(artifact, call, work);
  } catch (error) {
    return failedDocument(artifact, call, error);
  }
}

/** Runs other code of a route, such as its `when`, in a request with no input. It rejects as that code does. */
export function withRequest<Result>(
  artifact: Artifact,
  call: Call,
  work: (run: Run) => Result | Promise<Result>,
): Promise<Result> {
  return runPipeline(artifact, call, (run) =>
    run.lifetime.race(proceed(run, [loadModule, openRequest], work)),
  );
}

async function runPipeline<Result>(
  artifact: Artifact,
  call: Call,
  work: (run: Run) => Promise<Result>,
): Promise<Result> {
  const contract = contractOf(artifact, call.routeId);
  const lifetime = unwatchedLifetime(
    call.routeId,
    call.signal,
    contract.config.timeoutMs ?? call.defaultTimeoutMs,
  );
  // Start the timer and the abort listener a little later. A route that finishes at once then needs neither.
  platform.soon(lifetime.watch);
  // Copied with Object.assign: V8 would learn to allocate a plain literal here in its old generation, which
  // keeps each call's objects in memory longer.
  const run = Object.assign({}, { artifact, call, contract, lifetime }) as Run;
  try {
    return await work(run);
  } finally {
    run.isOver = true;
    lifetime.end();
    if (run.scope?.closing.length) {
      await closeRequest(run.scope);
    }
  }
}

function hasMiddleware({ entry }: Artifact, call: Call): boolean {
  return (
    entry.middleware !== undefined &&
    !call.skipsMiddleware &&
    entry.routes[call.routeId]?.middleware !== undefined
  );
}

async function runWrapped(run: Run, route: typeof runUnwrapped): Promise<AgentDocument> {
  const { entry } = run.artifact;
  const chain = await imported(entry.middleware as () => Promise<{ runMiddleware: RunMiddleware }>);
  return chain.runMiddleware(run, entry.routes[run.call.routeId]?.middleware ?? [], () => route(run));
}

function runUnwrapped(run: Run): Promise<AgentDocument> {
  return run.lifetime.race(proceed(run, beforeRequest, runRoute));
}

/** Takes the steps, and then does the work in the request that they opened. */
function proceed<Result>(
  run: Run,
  steps: readonly Step[],
  work: (run: Run) => Result | Promise<Result>,
): Promise<Result> {
  return outsideRequest(async () => {
    for (const step of steps) {
      await step(run);
    }
    return run.artifact.entry.untracked ? work(run) : insideRequest(run.request, () => work(run));
  });
}

async function runRoute(run: Run): Promise<AgentDocument> {
  for (const step of inRequest) {
    try {
      const pending = step(run);
      if (pending) {
        await pending;
      }
    } catch (error) {
      // What an input schema throws is not for `mapError`, whether it is checked early or late.
      if (step === checkInputLate) {
        throw error;
      }
      return mapError(run, error);
    }
  }
  return run.document;
}
