// Reads a host's payload into the terms that all hosts share.

import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { CanonicalEvent, EventField, EventPayload } from 'agent-bundle';
import type { JsonObject, Table } from '../artifact/entry.ts';
import { valueAt } from '../identity/hosts.ts';
import { canonicalJson } from '../schema/canonical.ts';
import { type Delivery, type FieldPlace, hookOf } from './table.ts';

export type Runtime = CanonicalEvent['provenance']['runtime'];

export function canonicalOf(table: Table, { event, native }: Delivery, runtime: Runtime): CanonicalEvent {
  const hook = hookOf(table, event);
  const payload: Record<string, EventField<unknown>> = {};
  for (const [name, places] of Object.entries(hook.fields)) {
    const field = places.map((place) => readField(native, place)).find(Boolean);
    if (field) {
      payload[name] = field;
    }
  }
  const identity = canonicalJson([table.host, event, identityOf(payload, native)]);
  return {
    event,
    idempotencyKey: createHash('sha256').update(identity).digest('hex'),
    observedAt: new Date().toISOString(),
    provenance: { host: table.host, nativeEvent: hook.native, runtime },
    payload,
  };
}

/**
 * What the idempotency key is made from. A tool call has an id, which is the same in a second delivery. Other
 * events have none, so their whole payload is used.
 */
function identityOf(
  { sessionId, toolUseId, toolInput, reviewOnly }: EventPayload,
  native: JsonObject,
): unknown {
  return toolUseId ? [sessionId, toolUseId, toolInput, reviewOnly] : native;
}

function readField(native: JsonObject, { key, decode }: FieldPlace): EventField<unknown> | undefined {
  const sent = valueAt(native, key);
  if (sent === undefined || sent === null) {
    return undefined;
  }
  const value = decode ? decoders[decode](sent, native) : sent;
  return value === undefined ? undefined : { value, nativeKey: key };
}

const decoders: Record<Required<FieldPlace>['decode'], (sent: unknown, native: JsonObject) => unknown> = {
  json: unwrapJson,
  // A tool whose one argument is free text, such as a patch.
  input: (sent) => (typeof sent === 'string' ? { input: sent } : sent),
  list: (sent) => [sent],
  positive: (sent) => Number(sent) > 0,
  patched: patchedFiles,
  firstPatched: (sent, native) => patchedFiles(sent, native)[0],
};

function unwrapJson(sent: unknown): unknown {
  try {
    return typeof sent === 'string' ? JSON.parse(sent) : sent;
  } catch {
    // Some tools' output is plain text.
    return sent;
  }
}

/** The files that a patch leaves written: not those that it deletes, and a moved one by its new name. */
function patchedFiles(patch: unknown, { cwd }: JsonObject): string[] {
  const headers = String(patch).matchAll(/^\*\*\* (?:Add|Update) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?/gm);
  const files = [...headers].map(([, name = '', moved]) => (moved ?? name).trim());
  return [...new Set(files.map((file) => (typeof cwd === 'string' ? resolve(cwd, file) : file)))];
}
