// State, notices and providers on Node, where durable state is a SQLite file. They load as one chunk.

import { join } from 'node:path';
import { RequestError } from '../error/error.ts';
import { openLease, type StateInjection } from '../features/lease.ts';
import { identityOf } from '../identity/identify.ts';
import type { Scope } from '../request/scope.ts';
import type { Store } from '../state/store.ts';
import { digestOfText } from './digest.ts';
import { sqliteStore } from './state/sqlite.ts';
import { repositoryOf } from './workspace.ts';

export { runProviders } from '../providers/mount.ts';

let hasWarned = false;

export function leaseState(scope: Scope, injected?: StateInjection): Promise<void> {
  return openLease(scope, { nameOf: workspaceName, open: openFile }, injected);
}

function openFile(name: string, scope: Scope): Store {
  const { plugin } = identityOf(scope);
  if (plugin.state === 'unavailable') {
    throw new RequestError('state-unavailable', `Durable state has no directory: ${plugin.reason}.`);
  }
  return sqliteStore(join(plugin.value.stateRoot, 'state', `${name}.sqlite`), scope.signal());
}

/** One name for a workspace and its linked worktrees, and one for all requests that have no workspace. */
function workspaceName(scope: Scope): string {
  const { entry, table } = scope.artifact;
  const { workspace } = identityOf(scope);
  if (workspace.state === 'available') {
    return digestOfText(repositoryOf(workspace.value.root));
  }
  // Warn under a host: its hooks do have a workspace, so they use a different state from this server's tools.
  if (table.host !== 'portable' && table.server && !hasWarned) {
    hasWarned = true;
    console.error(
      `${entry.name}: this call's workspace is unknown (${workspace.reason}), so tools and hooks use different state files. To make them share one, set lineage: true in the root config.`,
    );
  }
  return 'no-workspace';
}
