// completion/complete, for a prompt's arguments and a resource template's variables.

import { type CompleteRequest, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Complete } from 'agent-bundle';
import type { RouteContract } from '../artifact/entry.ts';
import type { Route } from '../artifact/load.ts';
import { messageOf } from '../error/error.ts';
import { isRefusal, reportFault } from '../request/fault.ts';
import { withRequest } from '../request/invoke.ts';
import { isAvailable } from '../request/within.ts';
import type { Keywords, Subschema } from '../schema/keywords.ts';
import { throughReference } from '../schema/reference.ts';
import { argumentsOf } from './catalog.ts';
import { callOf, type Served } from './exchange.ts';
import { type ResourceIndex, routeNamed } from './resources.ts';
import { refuseWithoutScopes } from './scopes.ts';
import { findRoute } from './tools.ts';

type Params = CompleteRequest['params'];

/** The protocol's limit. */
const mostValues = 100;

export function serveCompletions(served: Served, resources: ResourceIndex): void {
  served.server.setRequestHandler('completion/complete', async ({ params }, ctx) => {
    const { ref } = params;
    const target =
      ref.type === 'ref/prompt' ? findRoute(served, 'prompt', ref.name) : findResource(resources, ref.uri);
    refuseWithoutScopes(served, ctx, target);
    if (target.kind === 'app') {
      return { completion: { values: [] } };
    }
    const call = callOf(served, ctx, { routeId: target.id });
    try {
      const all = await withRequest(served.artifact, call, async (run) =>
        (await isAvailable(run)) ? suggest(run.route, params) : [],
      );
      const values = all.slice(0, mostValues).map(String);
      return { completion: { values, total: all.length, hasMore: all.length > mostValues } };
    } catch (error) {
      if (!isRefusal(error)) {
        reportFault(call, error);
        // Middleware does not run here, so it could not mask the message.
        if (served.artifact.entry.routes[target.id]?.middleware) {
          throw new ProtocolError(ProtocolErrorCode.InternalError, `${target.id} failed to complete.`);
        }
      }
      throw new ProtocolError(ProtocolErrorCode.InternalError, messageOf(error));
    }
  });
}

function findResource(resources: ResourceIndex, uri: string): RouteContract {
  const route = routeNamed(resources, uri);
  if (!route) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown resource template: ${uri}`);
  }
  return route;
}

/** The route's own suggestions, or else the values of the argument's enum. */
async function suggest(
  { module, contract }: Route,
  { argument, context }: Params,
): Promise<readonly unknown[]> {
  const complete = (module.complete ?? {}) as Complete;
  if (typeof complete !== 'object') {
    throw new Error('`complete` must be an object with a function for each argument');
  }
  if (Object.hasOwn(complete, argument.name)) {
    return (await complete[argument.name]?.(argument.value, { arguments: context?.arguments ?? {} })) ?? [];
  }
  const schema = argumentsOf(contract).find(({ name }) => name === argument.name)?.schema ?? {};
  const typed = argument.value.toLowerCase();
  const options = new Set(choicesOf(schema, contract.inputSchema ?? {}, new Set()).map(String));
  return [...options].filter((option) => option.toLowerCase().startsWith(typed));
}

/** The values that a schema or its branches name, but for null, which a person cannot type. */
function choicesOf(schema: Subschema, root: object, seen: Set<Subschema>): unknown[] {
  if (typeof schema === 'boolean' || seen.has(schema)) {
    return [];
  }
  seen.add(schema);
  const keywords: Keywords = throughReference(schema, root);
  const branches = keywords.anyOf ?? keywords.oneOf ?? keywords.allOf ?? [];
  const named = keywords.enum ?? [keywords.const, ...branches.flatMap((one) => choicesOf(one, root, seen))];
  return named.filter((value) => value !== undefined && value !== null);
}
