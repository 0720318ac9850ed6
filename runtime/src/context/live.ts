// What the shared runtime's process knows of the agents that are running.

import type { CanonicalEvent } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject } from '../artifact/entry.ts';

export function observeEvent(_artifact: Artifact, _canonical: CanonicalEvent, _native: JsonObject): void {}

export function answerQuestion(_artifact: Artifact, _question: unknown): unknown {
  return undefined;
}
