// The rules of notices. Each function runs inside one transaction of a store.

import type { AgentNotice, AgentNoticeDelivery, AgentPublishedNotice } from '@agent-bundle/runtime';
import { RequestError } from '../error/error.ts';
import type { Principal } from '../identity/identify.ts';
import { platform } from '../platform/platform.ts';
import { canonicalJson } from '../schema/canonical.ts';
import { keyConflict } from '../state/json.ts';
import type { NoticeRecord, Reader, Writer } from '../state/store.ts';
import { type Draft, priorities } from './draft.ts';

/** How many notices may wait for delivery, and how many others are kept. */
const mostNotices = 1000;
/** How many idempotency keys one notice remembers. Only de-duplication gives it more than one. */
const mostKeys = 16;

export function publish(writer: Writer, principal: Principal, draft: Draft, key: string) {
  const records = writer.notices();
  for (const { notice, keys } of records) {
    const index = keys.findIndex(([known]) => known === key);
    if (index >= 0) {
      if (keys[index]?.[1] !== draft.digest) {
        throw keyConflict(key);
      }
      return { notice: current(notice), replayed: true, deduped: index > 0 };
    }
  }
  const sent = [key, draft.digest] as const;
  const twin = records.find(({ notice }) => duplicates(draft, notice));
  if (twin) {
    const keys = twin.keys.length < mostKeys ? twin.keys : twin.keys.toSpliced(1, 1);
    writer.updateNotice({ ...twin, keys: [...keys, sent] });
    return { notice: twin.notice, replayed: false, deduped: true };
  }
  makeRoom(writer, records);
  const createdAt = new Date().toISOString();
  const notice = {
    id: platform.randomUUID(),
    state: 'pending',
    ...draft.terms,
    createdAt,
    attempts: [],
  } as const;
  writer.addNotice({ notice, publisher: publisherOf(principal), keys: [sent] }, draft.content);
  return { notice: current(notice), replayed: false, deduped: false };
}

function duplicates({ terms }: Draft, notice: AgentPublishedNotice): boolean {
  return (
    terms.dedupeKey !== undefined &&
    terms.dedupeKey === notice.dedupeKey &&
    isOpen(notice) &&
    canonicalJson(terms.recipient) === canonicalJson(notice.recipient)
  );
}

/** A notice that may still be delivered is never dropped for a new one. */
function makeRoom(writer: Writer, records: NoticeRecord[]): void {
  const settled = records.filter(({ notice }) => !isDeliverable(notice));
  if (records.length - settled.length >= mostNotices) {
    throw new RequestError(
      'too-many-notices',
      `${mostNotices} notices are waiting for delivery. Withdraw some, or give them a dedupeKey or an earlier expiresAt.`,
    );
  }
  for (const { notice } of settled.slice(0, -mostNotices)) {
    writer.removeNotice(notice.id);
  }
}

export function inbox(reader: Reader, principal: Principal): AgentNotice[] {
  return addressedTo(reader, principal).map(({ notice }) => withContent(reader, notice));
}

export function published(reader: Reader, principal: Principal): AgentPublishedNotice[] {
  const publisher = publisherOf(principal);
  return reader.notices().flatMap((record) => (record.publisher === publisher ? current(record.notice) : []));
}

/** The notices to deliver to an event. A second delivery of the same event does not get them again. */
export function admissible(reader: Reader, principal: Principal, invocation: string): NoticeRecord[] {
  return addressedTo(reader, principal).filter(
    ({ notice }) =>
      isDeliverable(notice) && notice.attempts.every((attempt) => attempt.invocation !== invocation),
  );
}

export function admit(writer: Writer, principal: Principal, invocation: string): AgentNoticeDelivery[] {
  return admissible(writer, principal, invocation).map((record) => {
    const { attempts } = record.notice;
    const receipt = { attempt: attempts.length + 1, attemptedAt: new Date().toISOString(), invocation };
    const notice = { ...record.notice, state: 'attempted', attempts: [...attempts, receipt] } as const;
    writer.updateNotice({ ...record, notice });
    return { notice: withContent(writer, notice), receipt };
  });
}

export function acknowledge(writer: Writer, principal: Principal, id: string): AgentPublishedNotice {
  const record = writer.notices().find(({ notice }) => notice.id === id && isFor(principal, notice));
  return settle(writer, record ?? notFound(id, 'is addressed to'), 'acknowledged');
}

export function withdraw(writer: Writer, principal: Principal, id: string): AgentPublishedNotice {
  const own = publisherOf(principal);
  const record = writer.notices().find(({ notice, publisher }) => notice.id === id && publisher === own);
  return settle(writer, record ?? notFound(id, 'was published by'), 'withdrawn');
}

/** Another's notice gets the same answer as none, so the answer tells nothing about it. */
function notFound(id: string, relation: string): never {
  throw new RequestError('unknown-notice', `No notice ${JSON.stringify(id)} ${relation} this caller.`);
}

function settle(
  writer: Writer,
  record: NoticeRecord,
  state: 'acknowledged' | 'withdrawn',
): AgentPublishedNotice {
  const was = current(record.notice);
  if (was.state === state) {
    return was;
  }
  if (!isOpen(was)) {
    throw new RequestError('notice-closed', `The notice is ${was.state}, so it cannot be ${state}.`);
  }
  const notice = { ...was, state };
  writer.updateNotice({ ...record, notice });
  return notice;
}

export function addressedTo(reader: Reader, principal: Principal): NoticeRecord[] {
  const rank = ({ notice }: NoticeRecord) => priorities.indexOf(notice.priority);
  const open = reader.notices().filter(({ notice }) => isFor(principal, notice) && isOpen(notice));
  return open.sort((a, b) => rank(a) - rank(b));
}

function isFor(principal: Principal, { recipient }: AgentPublishedNotice): boolean {
  const wanted: Principal = {
    host: recipient.host?.name,
    session: recipient.session?.sessionId,
    workspace: recipient.workspace?.root,
    conversation: recipient.conversation,
    root: recipient.root,
  };
  return Object.entries(wanted).every(
    ([axis, value]) => value === undefined || value === principal[axis as keyof Principal],
  );
}

/**
 * The most specific id that is known for the caller. The main agent's conversation id is its session id, so
 * both give the same publisher.
 */
function publisherOf({ conversation, session, workspace }: Principal): string {
  const agent = conversation ?? session;
  return agent === undefined ? `workspace:${workspace ?? ''}` : `agent:${agent}`;
}

function isOpen({ state, expiresAt }: AgentPublishedNotice): boolean {
  return (state === 'pending' || state === 'attempted') && Date.parse(expiresAt) > Date.now();
}

function isDeliverable(notice: AgentPublishedNotice): boolean {
  return isOpen(notice) && notice.attempts.length < notice.retryBudget;
}

function current(notice: AgentPublishedNotice): AgentPublishedNotice {
  const isSettled = notice.state === 'acknowledged' || notice.state === 'withdrawn';
  return isSettled || isOpen(notice) ? notice : { ...notice, state: 'expired' };
}

function withContent(reader: Reader, notice: AgentPublishedNotice): AgentNotice {
  return { ...notice, content: JSON.parse(reader.contentOf(notice.id)) };
}
