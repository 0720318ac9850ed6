// Joins an artifact to Node, so that its routes can run.

import type { Artifact } from '../artifact/artifact.ts';
import type { Entry, Table } from '../artifact/entry.ts';
import { imported } from '../artifact/imported.ts';
import { featuresOf, type Injection, type Machine } from '../features/features.ts';
import { setPlatform } from '../platform/platform.ts';
import { plug } from '../request/scope.ts';
import { readArtifact } from './artifact.ts';
import { environmentOf } from './environment.ts';
import { adviseOn } from './missing.ts';
import { nodePlatform } from './platform.ts';

// On import, so that even a failure to read the artifact is described in Node's way.
setPlatform(nodePlatform);

const loadLocate = () => import('./lineage/locate.ts');

const machine: Machine = {
  environmentOf,
  async locate(scope) {
    scope.caller = await (await imported(loadLocate)).locate(scope);
  },
  stateful: () => import('./stateful.ts'),
};

export function openArtifact(entry: Entry, table?: Table): Artifact {
  const artifact = readArtifact(entry, table);
  equip(artifact);
  return artifact;
}

/** Applies to each later request of the artifact. Only tests give an injection. */
export function equip(artifact: Artifact, injection?: Injection): void {
  adviseOn(artifact.root);
  plug(artifact, featuresOf(artifact, machine, injection));
}

/** Runs the project's +instrumentation.ts, if the entry has it. No route may load before this has resolved. */
export async function instrument(artifact: Artifact): Promise<void> {
  await (await artifact.entry.instrumentation?.())?.instrument(artifact);
}
