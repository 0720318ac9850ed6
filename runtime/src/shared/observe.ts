// Puts an event into the live agent tree: in the shared runtime, or in a hook that found none.

import type { Artifact } from '../artifact/artifact.ts';
import { oneLine } from '../hook/answer.ts';
import { canonicalOf, type Runtime } from '../hook/canonical.ts';
import type { Delivery } from '../hook/table.ts';
import { messageOf } from '../request/error.ts';

/** Never rejects: a tree that cannot be kept is no reason to fail the event's route. */
export async function observe(artifact: Artifact, delivery: Delivery, runtime: Runtime): Promise<void> {
  try {
    const { observeEvent } = await import('../lineage/live.ts');
    observeEvent(artifact, canonicalOf(artifact.table, delivery, runtime), delivery.native);
  } catch (error) {
    console.error(`event:${delivery.event} is missing from the lineage: ${oneLine(messageOf(error))}`);
  }
}
