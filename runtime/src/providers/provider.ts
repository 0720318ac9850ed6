// Makes one provider's value, and disposes of it.

import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract, RouteModule } from '../artifact/entry.ts';
import { loadRoute } from '../artifact/load.ts';
import { messageOf, RequestError } from '../error/error.ts';
import { reportFault } from '../request/fault.ts';
import { startLifetime } from '../request/lifetime.ts';

export interface Provided {
  readonly value: unknown;
  /** It reports a failure and never rejects, so that the others are disposed of too. */
  dispose(): Promise<unknown>;
}

type Dispose = (value: unknown) => unknown;

/** A result waits for its providers to be disposed of, so one that hangs must be given up on. */
const longestDisposeMs = 5000;

/** Runs the factory until the context's signal aborts or the provider's own `timeoutMs` passes. */
export async function provide(
  artifact: Artifact,
  provider: RouteContract,
  context: { readonly signal: AbortSignal },
): Promise<Provided> {
  const lifetime = startLifetime(provider.id, context.signal, provider.config.timeoutMs);
  const making = make(artifact, provider, context);
  try {
    return await lifetime.race(making);
  } catch (error) {
    // A value that comes too late may still hold a connection.
    making.then(
      (late) => late.dispose(),
      () => {},
    );
    throw error;
  } finally {
    lifetime.end();
  }
}

async function make(artifact: Artifact, { id, source }: RouteContract, context: object): Promise<Provided> {
  const { module } = await loadRoute(artifact, id);
  let value: unknown;
  try {
    value = await (module.default as (context: object) => unknown)(context);
  } catch (cause) {
    throw new RequestError('provider-failed', `The provider ${source} failed: ${messageOf(cause)}`, {
      cause,
    });
  }
  return { value, dispose: () => disposeOf(id, module, value) };
}

/** Calls a module's `dispose`, if it has one. It never rejects. */
export async function disposeOf(id: string, module: RouteModule, value: unknown): Promise<void> {
  const exported = module.dispose as Dispose | undefined;
  if (!exported) {
    return;
  }
  const lifetime = startLifetime('it', undefined, longestDisposeMs);
  try {
    await lifetime.race(exported(value));
  } catch (error) {
    reportFault({ routeId: `${id}: dispose` }, error);
  } finally {
    lifetime.end();
  }
}
