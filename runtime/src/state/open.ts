// Gives a request its state and its notices, from the store that the lifetime and the workspace choose.

import { join } from 'node:path';
import type { AgentIdentity, AgentNoticesHandle, AgentStateHandle } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { loadRoute } from '../artifact/load.ts';
import type { Identified } from '../identity/identify.ts';
import { repositoryOf } from '../identity/workspace.ts';
import { openNotices } from '../notices/handle.ts';
import { RequestError } from '../request/error.ts';
import type { Injection, Opening } from '../request/scope.ts';
import { type Definition, readDefinition } from './definition.ts';
import { stateHandle } from './handle.ts';
import { digestOfText } from './json.ts';
import { memoryStore } from './memory.ts';
import { sqliteStore } from './sqlite.ts';
import type { Store } from './store.ts';

export interface Lease {
  readonly state: AgentStateHandle;
  readonly notices: AgentNoticesHandle;
  /** From here on, both handles refuse. */
  close(): void;
}

/** What lasts as long as the process. */
interface Mounted {
  readonly definition: Definition;
  readonly memory: Store;
}

const mounted = new WeakMap<Artifact, Promise<Mounted>>();
let hasWarned = false;

export async function openLease(
  { artifact, signal, observed }: Opening,
  { identity, principal }: Identified,
  injected: Injection['state'],
): Promise<Lease> {
  const mounting = mounted.get(artifact) ?? mount(artifact, injected);
  mounted.set(artifact, mounting);
  const { definition, memory } = await mounting;
  let store: Store | undefined;
  let isOpen = true;
  // Chosen at first use, so that a route that uses no state looks at no file.
  const chosen = (): Store => {
    if (!isOpen) {
      throw new RequestError('request-closed', 'This request has ended, and its state and notices with it.');
    }
    if (definition.lifetime === 'request') {
      store ??= memoryStore();
    } else if (definition.lifetime === 'process' || (injected && !injected.durable)) {
      store ??= memory;
    } else if (!store) {
      const file = databaseFile(artifact, identity);
      store = injected?.durable?.(file) ?? sqliteStore(file, signal());
    }
    return store;
  };
  const leased: Store = {
    read: (work) => chosen().read(work),
    write: (work) => chosen().write(work),
    exists: () => chosen().exists(),
  };
  return {
    state: stateHandle(definition, leased),
    notices: await openNotices(leased, principal, observed.event?.canonical.idempotencyKey),
    close() {
      isOpen = false;
    },
  };
}

async function mount(artifact: Artifact, injected: Injection['state']): Promise<Mounted> {
  const { module, capability } = await loadRoute(artifact, 'state');
  const definition = readDefinition(module.default, capability.source);
  return {
    definition: injected?.initial === undefined ? definition : { ...definition, initial: injected.initial },
    memory: memoryStore(),
  };
}

/** One file for a workspace and its linked worktrees, and one for all requests that have no workspace. */
function databaseFile({ entry, table }: Artifact, { plugin, workspace }: AgentIdentity): string {
  if (plugin.state === 'unavailable') {
    throw new RequestError('state-unavailable', `Durable state has no directory: ${plugin.reason}.`);
  }
  const directory = join(plugin.value.stateRoot, 'state');
  if (workspace.state === 'available') {
    return join(directory, `${digestOfText(repositoryOf(workspace.value.root))}.sqlite`);
  }
  // Under a host this is a trap: its hooks do have a workspace, and so another state.
  if (table.host !== 'portable' && table.server && !hasWarned) {
    hasWarned = true;
    console.error(
      `${entry.name}: this call has the state of no workspace, as ${workspace.reason}. See lineage in the root config.`,
    );
  }
  return join(directory, 'no-workspace.sqlite');
}
