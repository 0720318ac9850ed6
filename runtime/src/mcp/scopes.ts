// Scopes where no route runs: in lists, completions, subscriptions and Apps. A call is checked in the pipeline.

import { ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server';
import type { RouteContract } from '../artifact/entry.ts';
import { type Caller, lacksScopes, scopeRefusal, scopesOf } from '../request/granted.ts';
import { actorOfRequest, type Served } from './exchange.ts';

export function callerOf(served: Served, ctx?: ServerContext): Caller {
  return {
    actor: actorOfRequest(served, ctx),
    observed: { mcp: { transport: served.connection.transport } },
  };
}

/** The part of a list whose routes the caller has the scopes for. */
export function permitted<Item>(
  served: Served,
  ctx: ServerContext,
  items: readonly Item[],
  routeOf: (item: Item) => RouteContract | undefined,
): Item[] {
  const caller = callerOf(served, ctx);
  return items.filter((item) => !lacksScopes(caller, routeOf(item)));
}

export function refuseWithoutScopes(served: Served, ctx: ServerContext, route: RouteContract): void {
  if (lacksScopes(callerOf(served, ctx), route)) {
    const { code, message } = scopeRefusal(route);
    throw new ProtocolError(ProtocolErrorCode.InternalError, message, { code });
  }
}

/** A shared cache would give the result to callers who lack the scopes. */
export function keptPrivate<Result extends object>(route: RouteContract, result: Result): Result {
  return 'cacheScope' in result && scopesOf(route).length > 0 ? { ...result, cacheScope: 'private' } : result;
}
