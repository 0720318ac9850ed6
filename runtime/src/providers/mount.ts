// Runs a request's providers, in order of name. They are disposed of when its scope closes, newest first.

import type { AgentProviderContext } from 'agent-bundle';
import type { RouteContract } from '../artifact/entry.ts';
import { identityOf } from '../identity/identify.ts';
import { startLifetime } from '../request/lifetime.ts';
import { closeScope, type Scope } from '../request/scope.ts';
import { processValue } from './process.ts';
import { provide } from './provider.ts';

/** `injected` has values by key, whose providers are not loaded. */
export async function runProviders(
  scope: Scope,
  providers: readonly RouteContract[],
  injected: Readonly<Record<string, unknown>> = {},
): Promise<void> {
  const { artifact } = scope;
  const signal = scope.signal();
  const valueFor = async (provider: RouteContract) => {
    if (provider.config.lifetime === 'process') {
      return until(signal, provider, processValue(artifact, provider, identityOf(scope).plugin));
    }
    const { value, dispose } = await provide(artifact, provider, viewOf(scope));
    scope.closing.push(dispose);
    return value;
  };

  const values: Record<string, unknown> = {};
  try {
    for (const provider of providers) {
      signal.throwIfAborted();
      const key = keyOf(provider);
      values[key] = Object.hasOwn(injected, key) ? injected[key] : await valueFor(provider);
    }
  } catch (error) {
    // Dispose of the providers now, because a hook that has timed out is about to exit.
    await closeScope(scope);
    throw error;
  }
  scope.context.providers = Object.freeze(values);
}

/**
 * Waits for a process provider's value. A request that is aborted stops waiting, but the factory goes on for
 * the others.
 */
function until(signal: AbortSignal, { id }: RouteContract, value: Promise<unknown>): Promise<unknown> {
  const lifetime = startLifetime(id, signal);
  return lifetime.race(value).finally(lifetime.end);
}

/**
 * A provider's context. Its `state` and `notices` are new objects with only the methods that read, so a cast
 * cannot reach one that writes.
 */
function viewOf(scope: Scope): AgentProviderContext {
  const { state, notices } = scope.context;
  const handles = state &&
    notices && {
      state: Object.freeze({ lifetime: state.lifetime, read: state.read }),
      notices: Object.freeze({ inbox: notices.inbox, published: notices.published }),
    };
  return Object.freeze({
    invocation: scope.invocation,
    signal: scope.signal(),
    ...identityOf(scope),
    ...handles,
  });
}

/** `provider:git-worktree` gives `gitWorktree`, as in the generated types. */
function keyOf({ id }: RouteContract): string {
  const [first, ...rest] = id.slice('provider:'.length).match(/[^-_.]+/g) ?? [''];
  return first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}
