// A request's `notices`. Opening them for an event admits the notices that are due, which spends an attempt
// of each.

import type { AgentNoticeDelivery, AgentNoticesHandle } from '@agent-bundle/runtime';
import type { Principal } from '../identity/identify.ts';
import { checkKey } from '../state/json.ts';
import type { Needs, Reader, Store } from '../state/store.ts';
import { draftOf } from './draft.ts';
import * as ledger from './ledger.ts';

/** Every notice, without its content. */
const records: Needs = {};

/**
 * `invocation` is an event's idempotency key. Other requests have none, and no notice is delivered to them.
 */
export async function openNotices(
  store: Store,
  principal: Principal,
  invocation?: string,
): Promise<AgentNoticesHandle> {
  const deliveries = admit(store, principal, invocation);
  // Hold a store's failure back until `read()` is called, so that it does not fail a guard which reads no
  // notices.
  await deliveries.catch(() => {});
  const addressed: Needs = { contents: (reader) => ledger.addressedTo(reader, principal) };
  return Object.freeze({
    async publish(input, options) {
      const key = checkKey(options?.idempotencyKey, 'idempotencyKey', 'invalid-notice');
      const draft = await draftOf(input);
      return store.write(records, (writer) => ledger.publish(writer, principal, draft, key));
    },
    inbox: async () => store.read(addressed, (reader) => ledger.inbox(reader, principal)),
    published: async () => store.read(records, (reader) => ledger.published(reader, principal)),
    read: () => deliveries,
    acknowledge: async (id) => store.write(records, (writer) => ledger.acknowledge(writer, principal, id)),
    withdraw: async (id) => store.write(records, (writer) => ledger.withdraw(writer, principal, id)),
  } satisfies AgentNoticesHandle);
}

async function admit(
  store: Store,
  principal: Principal,
  invocation?: string,
): Promise<AgentNoticeDelivery[]> {
  if (invocation === undefined || !store.exists()) {
    return [];
  }
  // Most events have nothing waiting, and need no write lock to find that out.
  const due = (reader: Reader) => ledger.admissible(reader, principal, invocation);
  const waiting = await store.read(records, due);
  return waiting.length === 0
    ? []
    : store.write({ contents: due }, (writer) => ledger.admit(writer, principal, invocation));
}
