// Loads a route's module on first use, and checks it against the contract.

import { messageOf, RequestError } from '../error/error.ts';
import { readSchema, type Schema } from '../schema/schema.ts';
import type { Artifact } from './artifact.ts';
import { checkContract } from './contract.ts';
import type { RouteContract, RouteModule } from './entry.ts';
import { callableKinds } from './kinds.gen.ts';

export interface Route {
  readonly contract: RouteContract;
  readonly module: RouteModule;
  readonly input?: Schema;
  readonly result?: Schema;
}

const loaded = new WeakMap<RouteContract, Promise<Route>>();

/** The contract's line for a route. It throws `unknown-route` for anything that the contract does not hold. */
export function contractOf(artifact: Artifact, id: string): RouteContract {
  const contract = artifact.routes.get(id);
  if (!contract) {
    throw new RequestError('unknown-route', `${id} is not in the contract of ${artifact.entry.name}`);
  }
  return contract;
}

/** Loads a route of any kind, once. It rejects with `load-failed` or `contract-mismatch`. */
export function loadRoute(artifact: Artifact, id: string): Promise<Route> {
  const contract = contractOf(artifact, id);
  let route = loaded.get(contract);
  if (!route) {
    route = load(artifact, contract);
    loaded.set(contract, route);
  }
  return route;
}

async function load({ entry }: Artifact, contract: RouteContract): Promise<Route> {
  let route: Route;
  try {
    const module = await entry.load(contract.id);
    if (!module) {
      throw new Error('it has no code that runs on the server');
    }
    const schemas = callableKinds.has(contract.kind) ? module : {};
    const input = await readSchema(entry, schemas.inputSchema, 'input');
    const result = await readSchema(entry, schemas.resultSchema, 'output');
    route = { contract, module, input, result };
  } catch (cause) {
    throw new RequestError('load-failed', `${contract.source} failed to load: ${messageOf(cause)}`, {
      cause,
    });
  }
  await checkContract(contract, { inputSchema: route.input?.json, outputSchema: route.result?.json });
  return route;
}
