// Runs a route inside its middleware, outermost first. An entry names this file only when it has some.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { MiddlewareProps, MiddlewareResult, Next } from 'agent-bundle';
import { loadRoute, type Route } from '../../artifact/load.ts';
import { messageOf, RequestError } from '../../error/error.ts';
import { invocationOf, openRequest } from '../before.ts';
import { type CurrentRequest, insideRequest, outsideRequest } from '../current.ts';
import { lacksScopes, scopeRefusal } from '../granted.ts';
import { startLifetime, unwatchedLifetime } from '../lifetime.ts';
import type { Run, RunMiddleware } from '../run.ts';
import { documentFor } from './answer.ts';
import { failed, failedItself, type Outcome, replaced, resultOf } from './outcome.ts';

/** How long middleware may go on once the call has timed out or been cancelled: it may have that to record. */
const graceMs = 5000;

interface Chain {
  readonly run: Run;
  readonly ids: readonly string[];
  readonly props: MiddlewareProps;
  readonly request: CurrentRequest;
  route(): Promise<AgentDocument>;
  /** How many of the middleware and the route have begun and not ended. */
  running: number;
}

export const runMiddleware: RunMiddleware = async (run, ids, route) => {
  const chain = { run, ids, route, props: propsOf(run), request: requestOnDemand(run), running: 0 };
  const { document } = await enter(chain, 0);
  if (chain.running > 0) {
    // Some middleware answered without waiting for its `next`.
    run.lifetime.cancel();
  }
  // A caller who lacks the route's scopes is refused even if middleware answered by itself, as from a cache.
  const isWithheld = document.status === 'success' && lacksScopes(run.call, run.contract);
  return isWithheld ? failed(run, scopeRefusal(run.contract)).document : document;
};

function propsOf(run: Run): MiddlewareProps {
  const { actor, input = {}, fixedInput, completion } = run.call;
  run.invocation = invocationOf(run);
  return Object.freeze({
    invocation: run.invocation,
    actor,
    input: (fixedInput ? { ...fixedInput, ...(input as object) } : input) as MiddlewareProps['input'],
    completion,
    get signal() {
      return run.lifetime.signal();
    },
  });
}

/** The route's own request, opened when middleware first asks for it. So a refusal costs no provider. */
function requestOnDemand(run: Run): CurrentRequest {
  const request = () => {
    if (!run.request) {
      throw new RequestError('outside-invocation', 'The request is not open. Middleware must await agent().');
    }
    return run.request();
  };
  const open = async () => {
    if (run.isOver && !run.opening) {
      throw new RequestError('request-closed', 'This request has ended.');
    }
    await (run.opening ?? outsideRequest(() => openRequest(run)));
  };
  return Object.assign(request, { open });
}

/** Runs what lies at one depth: a middleware or, past the last of those, the route. It never rejects. */
async function enter(chain: Chain, depth: number): Promise<Outcome> {
  const { run } = chain;
  const id = chain.ids[depth];
  chain.running++;
  try {
    run.lifetime.throwIfStopped();
    if (id === undefined) {
      return { document: await chain.route(), cause: run.thrown, fault: run.showsThrown };
    }
    return await wrap(chain, await run.lifetime.race(loadRoute(run.artifact, id)), depth);
  } catch (error) {
    return id === undefined ? failed(run, error) : failedItself(run, error);
  } finally {
    chain.running--;
  }
}

async function wrap(chain: Chain, middleware: Route, depth: number): Promise<Outcome> {
  const { run, request } = chain;
  const { source } = middleware.contract;
  const givenUp = unwatchedLifetime(source);
  let inner: Outcome | undefined;
  let result: Promise<MiddlewareResult> | undefined;
  let isOver = false;
  const proceed = async () => {
    const late = () =>
      failed(run, new RequestError('cancelled', `${source} called next() after its call had ended.`));
    inner = isOver ? late() : await enter(chain, depth + 1);
    return resultOf(run, inner);
  };
  const next: Next = () => {
    result ??= proceed();
    return result;
  };
  const work = async () => {
    try {
      const returned = await call(middleware, chain.props, next);
      const document = await documentFor({ run, request, source, inner, givenUp }, returned);
      return replaced(inner, document);
    } catch (cause) {
      throw cause instanceof RequestError ? cause : failure(source, messageOf(cause), { cause });
    } finally {
      isOver = true;
    }
  };
  const working = run.artifact.entry.untracked ? work() : insideRequest(request, work);
  try {
    return await run.lifetime.race(working);
  } catch (error) {
    if (isOver || !result) {
      throw error;
    }
    await result;
    const grace = startLifetime(source, undefined, graceMs);
    return await grace.race(working).finally(grace.end);
  } finally {
    if (!isOver) {
      isOver = true;
      givenUp.cancel();
    }
  }
}

async function call({ module, contract }: Route, props: MiddlewareProps, next: Next): Promise<unknown> {
  if (typeof module.default !== 'function') {
    throw failure(contract.source, 'its default export is not a function.');
  }
  const returned: unknown = await module.default(props, next);
  if (returned === undefined || typeof returned === 'function') {
    throw failure(contract.source, 'it returned nothing. Return what next() gives, or a result of its own.');
  }
  return returned;
}

function failure(source: string, problem: string, options?: ErrorOptions): RequestError {
  return new RequestError('middleware-failed', `The middleware ${source} failed: ${problem}`, options);
}
