// A payload as the artifact's host would send it, for whoever simulates an event.

import type { EventName } from 'agent-bundle';
import type { JsonObject, Table } from '../artifact/entry.ts';
import { hookOf } from './table.ts';

/** The workspace that the compiler's samples name. */
const sampleRoot = /^\/workspace/;

/** `overrides` replace keys of the host's own payload. */
export function samplePayload(
  table: Table,
  event: EventName,
  workspace: string,
  overrides: JsonObject = {},
): JsonObject {
  const sample = JSON.parse(JSON.stringify(hookOf(table, event).sample), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(sampleRoot, () => workspace) : value,
  );
  return { ...sample, ...overrides };
}
