// completion/complete, for a prompt's arguments and a resource template's variables.

import type { AgentDocument } from '@agent-bundle/runtime';
import { type CompleteRequest, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Complete } from 'agent-bundle';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import type { Route } from '../artifact/load.ts';
import { documentOf, errorOf, leftOutOf } from '../document/document.ts';
import { invokeInstead } from '../request/invoke.ts';
import { checkWhen } from '../request/within.ts';
import type { Keywords, Subschema } from '../schema/keywords.ts';
import { throughReference } from '../schema/reference.ts';
import { argumentsOf } from './catalog.ts';
import { callOf, type Served } from './exchange.ts';
import { throwIfFailed } from './project.ts';
import { type ResourceIndex, routeNamed } from './resources.ts';
import { refuseWithoutScopes } from './scopes.ts';
import { fromStrings } from './strings.ts';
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
    const call = {
      ...callOf(served, ctx, { routeId: target.id }),
      input: inputOf(target, params),
      completion: Object.freeze({ argument: params.argument.name, value: params.argument.value }),
    };
    const document = await invokeInstead(served.artifact, call, async (run) => {
      await checkWhen(run);
      return documentOf([], { values: (await suggest(run.route, params)).map(String) });
    });
    if (errorOf(document)?.code === 'unavailable') {
      return { completion: { values: [], total: 0, hasMore: false } };
    }
    throwIfFailed(document);
    const all = valuesIn(document);
    const values = all.slice(0, mostValues).map(String);
    return { completion: { values, total: all.length, hasMore: all.length > mostValues } };
  });
}

/** What middleware sees. There is no URI yet, so it is not shown one that the caller made up. */
function inputOf(route: RouteContract, { ref, context }: Params): JsonObject {
  const given = { ...context?.arguments };
  if (ref.type === 'ref/resource' && !/[{,][+#./;?&]?uri[*:,}]/.test(String(route.config.uriTemplate))) {
    given.uri = String(route.config.uriTemplate ?? ref.uri);
  }
  return fromStrings(route, given);
}

/** A layout with a value of its own leaves out the value of the result that it wraps. */
function valuesIn(document: AgentDocument): unknown[] {
  const candidates = [document.value, ...leftOutOf(document)] as ({ values?: unknown } | undefined)[];
  return candidates.map((value) => value?.values).find(Array.isArray) ?? [];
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
