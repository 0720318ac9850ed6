// The event table: how one host speaks, and each route's policy. The compiler's hosts package writes it.

import type { EventName, EventOutcome } from 'agent-bundle';
import type { JsonObject, Table } from '../artifact/entry.ts';

export interface FieldPlace {
  /** A path with dots. */
  key: string;
  decode?: 'json' | 'input' | 'list' | 'positive' | 'patched' | 'firstPatched';
}

export interface Policy {
  outcomes: EventOutcome[];
  /** Absent for an event that takes no new input. */
  rewrites?: boolean;
  onError: 'continue' | 'deny';
  runtime: 'standalone' | 'shared' | 'shared-or-standalone';
  /** A regular expression over the host's tool names. */
  tools?: string;
  timeoutMs: number;
}

/**
 * The host's JSON for each kind of answer, with the placeholders `$reason`, `$context` and `$input`. A
 * missing form means that the host does not support that answer.
 */
export type AnswerForms = Partial<
  Record<'allow' | 'ask' | 'deny' | 'rewrite' | 'allowRewrite' | 'context' | 'neutral', JsonObject>
>;

/** A second native event that starts the hook. compiler/internal/hosts/companion.go says what each key means. */
export interface Companion {
  native: string;
  watch?: JsonObject;
  files?: string[];
  tools?: string;
  inputKey?: string;
  argument?: string;
}

export interface Hook {
  native: string;
  fields: Record<string, FieldPlace[]>;
  answers: AnswerForms;
  /** No route runs for a payload with this key. */
  unless?: string;
  sample: JsonObject;
  /** Absent when the hook only keeps the lineage. */
  route?: Policy;
  companions?: Companion[];
  deadlineMs: number;
}

/** One event as a host delivered it. */
export interface Delivery {
  event: EventName;
  native: JsonObject;
}

export function hooksOf(table: Table): Partial<Record<EventName, Hook>> {
  return table.events ?? {};
}

export function hookOf(table: Table, event: EventName): Hook {
  const hook = hooksOf(table)[event];
  if (!hook) {
    throw new Error(`this build has no ${event} hook for ${table.host}`);
  }
  return hook;
}

/** The route's policy, if there is a route and its `tools` select this call. */
export function policyFor({ route, fields, unless }: Hook, native: JsonObject): Policy | undefined {
  if (unless !== undefined && native[unless] !== undefined) {
    return undefined;
  }
  if (route?.tools === undefined) {
    return route;
  }
  const key = fields.toolName?.[0]?.key ?? '';
  const tool = native[key];
  if (typeof tool !== 'string') {
    throw new Error(`the payload has no ${key}`);
  }
  return new RegExp(route.tools, 's').test(tool) ? route : undefined;
}
