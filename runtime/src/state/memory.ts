// The store of the `request` and `process` lifetimes, and of tests.

import { type Head, journalLength, type NoticeRecord, type Store, type Writer } from './store.ts';

export function memoryStore(): Store {
  const rows = memoryRows();
  const run = async <T>(_needs: unknown, work: (writer: Writer) => T) => work(rows);
  return { read: run, write: run, exists: () => true };
}

export function memoryRows(): Writer {
  const heads = new Map<string, Head>();
  const journals = new Map<string, { digests: Map<string, string>; ring: string[] }>();
  // As text, so that what a route does to a notice that it was given changes nothing here.
  const records = new Map<string, string>();
  const contents = new Map<string, string>();
  const updateNotice = (record: NoticeRecord) => void records.set(record.notice.id, JSON.stringify(record));
  return {
    head: (id) => heads.get(id),
    digestOf: (id, key) => journals.get(id)?.digests.get(key),
    notices: () => [...records.values()].map((record) => JSON.parse(record)),
    contentOf: (noticeId) => contents.get(noticeId) as string,
    setHead: (id, head) => void heads.set(id, head),
    append(id, { revision, key, digest }) {
      const journal = journals.get(id) ?? { digests: new Map(), ring: [] as string[] };
      const slot = revision % journalLength;
      journal.digests.delete(journal.ring[slot]);
      journal.digests.set(key, digest);
      journal.ring[slot] = key;
      journals.set(id, journal);
    },
    addNotice(record, content) {
      updateNotice(record);
      contents.set(record.notice.id, content);
    },
    updateNotice,
    removeNotice(noticeId) {
      records.delete(noticeId);
      contents.delete(noticeId);
    },
  };
}
