// Checks that the schemas which a loaded route really has are those in the reviewed contract.

import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { canonicalJson } from '../schema/canonical.ts';
import type { RouteContract } from './entry.ts';

type Schemas = Pick<RouteContract, 'inputSchema' | 'outputSchema'>;

/** What is hashed: the RFC 8785 form of a route's contract, without its `hash`, `source` and `listed`. */
export function hashedText(contract: RouteContract): string {
  return canonicalJson({ ...contract, hash: undefined, source: undefined, listed: undefined });
}

async function contractHash(contract: RouteContract): Promise<string> {
  return `sha256:${platform.encode(await platform.sha256(hashedText(contract)), 'hex')}`;
}

/** Rejects unless the contract, with the module's real schemas put in, has its recorded hash. */
export async function checkContract(contract: RouteContract, real: Schemas): Promise<void> {
  if ((await contractHash({ ...contract, ...real })) === contract.hash) {
    return;
  }
  throw new RequestError(
    'contract-mismatch',
    `${contract.id} does not match its contract: ${await explain(contract, real)}`,
  );
}

async function explain(contract: RouteContract, real: Schemas): Promise<string> {
  if ((await contractHash(contract)) !== contract.hash) {
    return 'its table was changed after the build. Build it again.';
  }
  const path =
    firstDifference(contract.inputSchema, real.inputSchema, 'inputSchema') ??
    firstDifference(contract.outputSchema, real.outputSchema, 'resultSchema');
  return `${path} in ${contract.source} is not what the compiler read. A schema must not be changed after its declaration.`;
}

function firstDifference(recorded: unknown, real: unknown, path: string): string | undefined {
  if (typeof recorded !== 'object' || typeof real !== 'object' || !recorded || !real) {
    return recorded === real ? undefined : path;
  }
  for (const key of Object.keys({ ...recorded, ...real })) {
    const found = firstDifference(Reflect.get(recorded, key), Reflect.get(real, key), `${path}.${key}`);
    if (found) {
      return found;
    }
  }
  return undefined;
}
