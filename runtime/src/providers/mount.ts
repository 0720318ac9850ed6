// The scope of a request that has providers or state. The order is fixed: the lease opens, the providers run,
// then the route; then the providers are disposed of, newest first, and the lease closes.

import type { AgentIdentity } from '@agent-bundle/runtime';
import type { AgentProviderContext } from 'agent-bundle';
import type { Capability } from '../artifact/entry.ts';
import type { Identified } from '../identity/identify.ts';
import { startLifetime } from '../request/lifetime.ts';
import type { Injection, Opening, Scope } from '../request/scope.ts';
import { type Lease, openLease } from '../state/open.ts';
import { processValue } from './process.ts';
import { type Provided, provide } from './provider.ts';

export async function mountScope(
  opening: Opening,
  identified: Identified,
  providers: readonly Capability[],
  injection: Injection,
): Promise<Scope> {
  const { artifact } = opening;
  const signal = opening.signal();
  const { identity } = identified;
  const lease = artifact.routes.has('state')
    ? await openLease(opening, identified, injection.state)
    : undefined;
  const provided: Provided[] = [];
  const close = async () => {
    for (const { dispose } of provided.reverse()) {
      await dispose();
    }
    lease?.close();
  };
  const valueFor = async (provider: Capability) => {
    if (provider.config.lifetime === 'process') {
      return until(signal, provider, processValue(artifact, provider, identity.plugin));
    }
    const made = await provide(artifact, provider, viewOf(opening, identity, lease));
    provided.push(made);
    return made.value;
  };

  const values: Record<string, unknown> = {};
  const injected = injection.providers ?? {};
  try {
    for (const provider of providers) {
      signal.throwIfAborted();
      const key = keyOf(provider);
      values[key] = Object.hasOwn(injected, key) ? injected[key] : await valueFor(provider);
    }
  } catch (error) {
    await close();
    throw error;
  }
  const handles = lease && { state: lease.state, notices: lease.notices };
  return { context: { ...identity, providers: Object.freeze(values), ...handles }, close };
}

/** A request that gives up stops waiting, and leaves the attempt to the others. */
function until(signal: AbortSignal, { id }: Capability, value: Promise<unknown>): Promise<unknown> {
  const lifetime = startLifetime(id, signal);
  return lifetime.race(value).finally(lifetime.end);
}

/** The handles are new objects, so that neither a cast nor a prototype leads to a member that writes. */
function viewOf(
  { invocation, signal }: Opening,
  identity: AgentIdentity,
  lease?: Lease,
): AgentProviderContext {
  const handles = lease && {
    state: Object.freeze({ lifetime: lease.state.lifetime, read: lease.state.read }),
    notices: Object.freeze({ inbox: lease.notices.inbox, published: lease.notices.published }),
  };
  return Object.freeze({ invocation, signal: signal(), ...identity, ...handles });
}

/** `provider:git-worktree` gives `gitWorktree`, as in the generated types. */
function keyOf({ id }: Capability): string {
  const [first, ...rest] = id.slice('provider:'.length).match(/[^-_.]+/g) ?? [''];
  return first + rest.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}
