// Gives a request its state and its notices, from the store that the lifetime, the workspace and the actor choose.

import type { Artifact } from '../artifact/artifact.ts';
import { loadRoute } from '../artifact/load.ts';
import { RequestError } from '../error/error.ts';
import { principalOf } from '../identity/identify.ts';
import { openNotices } from '../notices/handle.ts';
import type { Scope } from '../request/scope.ts';
import { clusterOf } from '../state/cluster.ts';
import { type Definition, readDefinition } from '../state/definition.ts';
import { digestOf } from '../state/digest.ts';
import { stateHandle } from '../state/handle.ts';
import { memoryStore } from '../state/memory.ts';
import type { Store } from '../state/store.ts';

/** An adapter's stores for the `workspace-durable` lifetime. */
export interface DurableStores {
  /** Names a request's workspace, in letters, digits and hyphens. */
  nameOf(scope: Scope): string;
  open(name: string, scope: Scope): Store;
}

/** Keeps a test's state and notices off the disk: in what `durable` gives for a name, or else in memory. */
export interface StateInjection {
  /** Read by the artifact's first request only. */
  readonly initial?: unknown;
  durable?(name: string): Store;
}

/** The definition and the in-memory stores, which last as long as the process. */
interface Mounted {
  readonly definition: Definition;
  /** By actor. */
  readonly memory: Map<string, Store>;
}

const mounted = new WeakMap<Artifact, Promise<Mounted>>();

/** Gives the request its `state` and `notices`. Their methods fail once the scope has closed. */
export async function openLease(
  scope: Scope,
  stores: DurableStores,
  injected?: StateInjection,
): Promise<void> {
  const { artifact, observed, context } = scope;
  const mounting = mounted.get(artifact) ?? mount(artifact, injected);
  mounted.set(artifact, mounting);
  const { definition, memory } = await mounting;
  const actor = definition.per && scope.actor ? `.${await digestOf(String(scope.actor.id))}` : '';
  let store: Store | undefined;
  let isOpen = true;

  const choose = (): Store => {
    if (definition.lifetime === 'request') {
      return memoryStore();
    }
    if (definition.per && !actor && observed.mcp?.transport === 'http') {
      throw new RequestError(
        'no-actor',
        `The state "${definition.id}" is kept for each actor, and this request has none. Give the server an auth.ts.`,
      );
    }
    if (definition.lifetime === 'process' || (injected && !injected.durable)) {
      const own = memory.get(actor) ?? memoryStore();
      memory.set(actor, own);
      return own;
    }
    const name = stores.nameOf(scope) + actor;
    return injected?.durable?.(name) ?? sharedStore(scope, name) ?? stores.open(name, scope);
  };
  // Chosen at first use, so that a route that uses no state looks at no file.
  const chosen = (): Store => {
    if (!isOpen) {
      throw new RequestError(
        'request-closed',
        'This request has ended, so its state and notices can no longer be used.',
      );
    }
    store ??= choose();
    return store;
  };
  const leased: Store = {
    read: (needs, work) => chosen().read(needs, work),
    write: (needs, work) => chosen().write(needs, work),
    exists: () => chosen().exists(),
  };
  scope.closing.push(() => {
    isOpen = false;
  });
  context.state = stateHandle(definition, leased);
  context.notices = await openNotices(leased, principalOf(scope), observed.event?.canonical.idempotencyKey);
}

function sharedStore({ artifact, signal }: Scope, name: string): Store | undefined {
  const opened = clusterOf(artifact)?.then((cluster) => cluster.store(name, signal()));
  return (
    opened && {
      read: async (needs, work) => (await opened).read(needs, work),
      write: async (needs, work) => (await opened).write(needs, work),
      exists: () => true,
    }
  );
}

async function mount(artifact: Artifact, injected?: StateInjection): Promise<Mounted> {
  const { module, contract } = await loadRoute(artifact, 'state');
  const definition = readDefinition(module.default, contract.source);
  return {
    definition: injected?.initial === undefined ? definition : { ...definition, initial: injected.initial },
    memory: new Map(),
  };
}
