// The rules of state, which are the same for every store.

import type { AgentDispatchOptions, AgentStateHandle } from '@agent-bundle/runtime';
import { messageOf, RequestError } from '../error/error.ts';
import { describeIssues } from '../schema/issues.ts';
import { checkNothingDropped, type Definition, encodeState, largestState, stateOf } from './definition.ts';
import { digestOf } from './digest.ts';
import { checkKey, exactJson, keyConflict } from './json.ts';
import type { Store, Writer } from './store.ts';

interface Change extends AgentDispatchOptions {
  readonly name: string;
  readonly payload: unknown;
  readonly digest: string;
}

export function stateHandle(definition: Definition, store: Store): AgentStateHandle {
  return Object.freeze({
    lifetime: definition.lifetime,
    async read() {
      const head = await store.read({ state: definition.id }, (reader) => reader.head(definition.id));
      return { revision: head?.revision ?? 0, state: stateOf(definition, head) };
    },
    async dispatch(name, payload, options) {
      const change = await checkChange(definition, name, payload, options);
      const needs = { state: definition.id, key: change.idempotencyKey };
      return store.write(needs, (writer) => apply(definition, writer, change));
    },
  } satisfies AgentStateHandle);
}

async function checkChange(
  { events }: Definition,
  name: string,
  payload: unknown,
  options: Partial<AgentDispatchOptions> = {},
): Promise<Change> {
  const check = events.get(name);
  if (!check) {
    const known = [...events.keys()].join(', ');
    throw new RequestError('invalid-event', `The state has no event "${name}". It has: ${known}.`);
  }
  const idempotencyKey = checkKey(options.idempotencyKey, 'idempotencyKey', 'invalid-event');
  const { expectedRevision } = options;
  if (expectedRevision !== undefined && !Number.isSafeInteger(expectedRevision)) {
    throw new RequestError('invalid-event', 'expectedRevision must be a whole number.');
  }
  const what = `The payload of "${name}"`;
  exactJson(payload ?? null, what, 'invalid-event', largestState);
  // Of the payload as it was sent: a default in its schema may differ from one call to the next.
  const digest = digestOf([name, payload]);
  const checked = await check(payload);
  if (checked.issues) {
    throw new RequestError(
      'invalid-event',
      `${what} does not match its schema: ${describeIssues(checked.issues)}.`,
    );
  }
  return { name, payload: checked.value, digest: await digest, idempotencyKey, expectedRevision };
}

function apply(definition: Definition, writer: Writer, change: Change) {
  const { id, version } = definition;
  const { idempotencyKey: key, digest, expectedRevision } = change;
  const head = writer.head(id);
  const current = { revision: head?.revision ?? 0, state: stateOf(definition, head) };
  const earlier = writer.digestOf(id, key);
  if (earlier === digest) {
    return { ...current, replayed: true };
  }
  if (earlier !== undefined) {
    throw keyConflict(key);
  }
  if (expectedRevision !== undefined && expectedRevision !== current.revision) {
    throw new RequestError(
      'revision-conflict',
      `The state is at revision ${current.revision}, not ${expectedRevision}. Read it again.`,
    );
  }
  checkNothingDropped(definition, head, current.state);
  const next = reduce(definition, current.state, change);
  const json = encodeState(definition, next, `The state after "${change.name}"`);
  const revision = current.revision + 1;
  writer.setHead(id, { version, revision, json });
  writer.append(id, { revision, key, digest });
  return { revision, state: JSON.parse(json), replayed: false };
}

function reduce(definition: Definition, state: unknown, { name, payload }: Change): unknown {
  try {
    return definition.reduce(state, { name, payload });
  } catch (cause) {
    throw new RequestError('reducer-failed', `The reducer refused "${name}": ${messageOf(cause)}`, { cause });
  }
}
