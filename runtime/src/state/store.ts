// Where state and notices are kept. A store holds rows and knows no rules, so every lifetime behaves alike.

import type { AgentPublishedNotice } from '@agent-bundle/runtime';

/** The current state. Reading it never replays events. */
export interface Head {
  readonly version: number;
  readonly revision: number;
  readonly json: string;
}

/** What is remembered of an event: enough to know it when it comes again. */
export interface JournalEntry {
  readonly revision: number;
  readonly key: string;
  readonly digest: string;
}

export interface NoticeRecord {
  /** Its `state` is never `expired`: that follows from the time. */
  readonly notice: AgentPublishedNotice;
  readonly publisher: string;
  /** The idempotency keys that published it, each with the digest of what it sent. */
  readonly keys: readonly (readonly [key: string, digest: string])[];
}

export interface Reader {
  head(id: string): Head | undefined;
  digestOf(id: string, key: string): string | undefined;
  /** Oldest first. */
  notices(): NoticeRecord[];
  contentOf(noticeId: string): string;
}

export interface Writer extends Reader {
  setHead(id: string, head: Head): void;
  /** Adds an entry, and forgets the one that is `journalLength` older. */
  append(id: string, entry: JournalEntry): void;
  addNotice(record: NoticeRecord, content: string): void;
  updateNotice(record: NoticeRecord): void;
  removeNotice(noticeId: string): void;
}

/** The rows that some work reads. A store across a network fetches them first. */
export type Needs = StateNeeds | NoticeNeeds;

export interface StateNeeds {
  readonly state: string;
  /** The one idempotency key that is looked up. */
  readonly key?: string;
}

export interface NoticeNeeds {
  readonly state?: undefined;
  /** Chooses, from all the records, the notices whose content is read. */
  contents?(reader: Reader): NoticeRecord[];
}

/**
 * `work` runs as one transaction, and is synchronous. It may be run more than once. If it throws, it must do
 * so before it writes, and it must not read what it has written.
 */
export interface Store {
  read<T>(needs: Needs, work: (reader: Reader) => T): Promise<T>;
  write<T>(needs: Needs, work: (writer: Writer) => T): Promise<T>;
  /** Whether anything may be stored. Asking opens nothing. */
  exists(): boolean;
}

export const journalLength = 10_000;
