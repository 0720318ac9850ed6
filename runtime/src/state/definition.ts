// Reads what `state.ts` exports, and makes the states that it describes.

import type { StateDefinition } from '@agent-bundle/runtime/state';
import { messageOf, RequestError } from '../error/error.ts';
import { describeIssues } from '../schema/issues.ts';
import { checkerOf, type Schema } from '../schema/schema.ts';
import { findProblem } from './check.ts';
import { exactJson } from './json.ts';
import { firstVersion } from './rules.ts';
import type { Head } from './store.ts';

export interface Definition
  extends Pick<StateDefinition, 'id' | 'lifetime' | 'per' | 'initial' | 'migrations'> {
  readonly version: number;
  readonly check: Schema['check'];
  readonly events: ReadonlyMap<string, Schema['check']>;
  reduce(state: unknown, event: { name: string; payload: unknown }): unknown;
}

export const largestState = 16 * 1024 * 1024;

export function readDefinition(exported: unknown, source: string): Definition {
  const declared = exported as StateDefinition;
  const problem = findProblem(declared);
  if (problem) {
    throw new RequestError('invalid-state-definition', `${source}: ${problem}.`);
  }
  const events = new Map<string, Schema['check']>();
  for (const [name, schema] of Object.entries(declared.events)) {
    events.set(name, checkerOf(schema));
  }
  return {
    ...declared,
    version: declared.version ?? firstVersion,
    check: checkerOf(declared.schema),
    events,
  };
}

/** The stored state, migrated to the definition's version. If nothing is stored, it is the initial state. */
export function stateOf(definition: Definition, head: Head | undefined): unknown {
  const { id, version } = definition;
  if (!head) {
    return JSON.parse(encodeState(definition, definition.initial, 'The initial state'));
  }
  if (head.version > version) {
    throw new RequestError(
      'state-too-new',
      `The stored state "${id}" has version ${head.version}, and this build knows version ${version}. Upgrade the plugin. Nothing was changed.`,
    );
  }
  let state: unknown = JSON.parse(head.json);
  if (head.version === version) {
    return conform(
      definition,
      state,
      'The stored state',
      ' If the shape changed, raise version and add a migration.',
    );
  }
  for (let to = head.version + 1; to <= version; to++) {
    state = migrate(definition, state, to);
  }
  return JSON.parse(encodeState(definition, state, `The state migrated to version ${version}`));
}

/**
 * Throws if the schema dropped a stored key. zod drops keys that it does not know, and the next write would
 * lose them for good.
 */
export function checkNothingDropped(definition: Definition, head: Head | undefined, state: unknown): void {
  const dropped = head?.version === definition.version && findDropped(JSON.parse(head.json), state);
  if (dropped) {
    throw new RequestError(
      'invalid-state',
      `The stored state has ${dropped.join('.')}, which this build's schema would drop. Nothing was changed. Upgrade the plugin, or if the shape changed, raise version and add a migration.`,
    );
  }
}

function findDropped(stored: unknown, kept: unknown): string[] | undefined {
  if (stored === kept || typeof stored !== 'object' || stored === null) {
    return undefined;
  }
  for (const [key, member] of Object.entries(stored)) {
    const below = Object.hasOwn(Object(kept), key) ? findDropped(member, Object(kept)[key]) : [];
    if (below) {
      return [key, ...below];
    }
  }
  return undefined;
}

function migrate({ id, migrations }: Definition, state: unknown, to: number): unknown {
  try {
    const step = migrations?.[to];
    if (!step) {
      throw new Error(`migrations[${to}] is missing`);
    }
    return step(state);
  } catch (cause) {
    throw new RequestError(
      'migration-failed',
      `The state "${id}" could not be migrated to version ${to}, and stays as it was: ${messageOf(cause)}`,
      { cause },
    );
  }
}

/** The JSON to store for a state, which must match the schema. */
export function encodeState(definition: Definition, state: unknown, what: string): string {
  return exactJson(conform(definition, state, what), what, 'invalid-state', largestState);
}

function conform(definition: Definition, state: unknown, what: string, hint = ''): unknown {
  const checked = state instanceof Promise ? state : definition.check(state);
  if (checked instanceof Promise) {
    checked.catch(() => {});
    throw new RequestError(
      'invalid-state',
      `${what} is computed asynchronously: reduce, migrations and the state's schema must not be async.`,
    );
  }
  if (checked.issues) {
    throw new RequestError(
      'invalid-state',
      `${what} does not match the schema: ${describeIssues(checked.issues)}.${hint}`,
    );
  }
  return checked.value;
}
