// State and notices in PostgreSQL. It fetches the rows that some work needs, runs the work on them, and sends
// what that wrote, all under one lock.

import { digestOfText } from '../node/digest.ts';
import { memoryRows } from '../state/memory.ts';
import {
  journalLength,
  type Needs,
  type NoticeNeeds,
  type NoticeRecord,
  type Reader,
  type StateNeeds,
  type Store,
  type Writer,
} from '../state/store.ts';
import type { Database, Query } from './database.ts';
import { storeTables } from './layout.ts';
import { checkVersion, ensureTables } from './tables.ts';

type Statement = [text: string, values: unknown[]];

/** The driver gives a bigint as text. */
interface HeadRow {
  version: string;
  revision: string;
  json: string | null;
  digest: string | null;
}

/** `holder` names a workspace, or one actor in it. */
export function postgresStore(database: Database, holder: string, signal?: AbortSignal): Store {
  const fetchRows = (query: Query, needs: Needs) =>
    needs.state === undefined
      ? fetchNotices(database, query, holder, needs)
      : fetchState(database, query, holder, needs);

  const write: Store['write'] = async (needs, work) => {
    await ensureTables(database, storeTables);
    const run = async (query: Query) => {
      const statements: Statement[] = [];
      const result = work({ ...(await fetchRows(query, needs)), ...writesOf(database, holder, statements) });
      for (const statement of statements) {
        await query(...statement);
      }
      return result;
    };
    return database.locked(JSON.stringify([holder, needs.state]), run, signal);
  };
  return {
    async read(needs, work) {
      // Notices and their contents are read by two statements, which must see the same rows. So take the
      // lock, as a write does.
      if (needs.state === undefined && needs.contents) {
        return write(needs, work);
      }
      await ensureTables(database, storeTables);
      return work(await fetchRows((text, values) => database.query(text, values, { signal }), needs));
    },
    write,
    exists: () => true,
  };
}

/** Joins the rows to the tables' version, so that each use sees an upgrade by a newer release. */
async function withVersion<Row>(
  database: Database,
  query: Query,
  ...[text, values]: Statement
): Promise<Row[]> {
  const rows = await query<Row & { layout: number }>(
    `SELECT versions.version AS layout, found.* FROM ${database.schema}.versions
      LEFT JOIN (${text}) found ON true WHERE name = '${storeTables.name}'`,
    values,
  );
  checkVersion(database, storeTables, rows[0]?.layout ?? 0);
  return rows;
}

async function fetchState(
  database: Database,
  query: Query,
  holder: string,
  needs: StateNeeds,
): Promise<Reader> {
  const { schema } = database;
  const [row] = await withVersion<HeadRow>(
    database,
    query,
    `SELECT version, revision, json,
        (SELECT digest FROM ${schema}.journal WHERE holder = $1 AND id = $2 AND key = $3)
      FROM ${schema}.heads WHERE holder = $1 AND id = $2`,
    [holder, needs.state, needs.key && digestOfText(needs.key)],
  );
  const head = row?.json
    ? { version: Number(row.version), revision: Number(row.revision), json: row.json }
    : undefined;
  return { ...memoryRows(), head: () => head, digestOf: () => row?.digest ?? undefined };
}

async function fetchNotices(
  database: Database,
  query: Query,
  holder: string,
  needs: NoticeNeeds,
): Promise<Reader> {
  const { schema } = database;
  const rows = await withVersion<{ position: string; record: string | null }>(
    database,
    query,
    `SELECT position, record FROM ${schema}.notices WHERE holder = $1`,
    [holder],
  );
  const records: NoticeRecord[] = rows
    .sort((a, b) => Number(a.position) - Number(b.position))
    .flatMap(({ record }) => (record ? JSON.parse(record) : []));
  const contents = new Map<string, string>();
  const reader = {
    ...memoryRows(),
    notices: () => records,
    contentOf: (id: string) => contents.get(id) as string,
  };
  const wanted = needs.contents?.(reader).map(({ notice }) => notice.id) ?? [];
  if (wanted.length > 0) {
    const text = `SELECT id, content FROM ${schema}.notices WHERE holder = $1 AND id = ANY($2)`;
    for (const { id, content } of await query<{ id: string; content: string }>(text, [holder, wanted])) {
      contents.set(id, content);
    }
  }
  return reader;
}

function writesOf({ schema }: Database, holder: string, statements: Statement[]): Omit<Writer, keyof Reader> {
  const send = (text: string, ...values: unknown[]) => void statements.push([text, [holder, ...values]]);
  return {
    setHead: (id, { version, revision, json }) =>
      send(
        `INSERT INTO ${schema}.heads VALUES ($1, $2, $3, $4, $5)
          ON CONFLICT (holder, id) DO UPDATE SET version = $3, revision = $4, json = $5`,
        id,
        version,
        revision,
        json,
      ),
    append: (id, { revision, key, digest }) =>
      send(
        `WITH old AS (DELETE FROM ${schema}.journal WHERE holder = $1 AND id = $2 AND revision = $6)
          INSERT INTO ${schema}.journal VALUES ($1, $2, $3, $4, $5)`,
        id,
        revision,
        digestOfText(key),
        digest,
        revision - journalLength,
      ),
    addNotice: (record, content) =>
      send(
        `INSERT INTO ${schema}.notices (holder, id, record, content) VALUES ($1, $2, $3, $4)`,
        record.notice.id,
        JSON.stringify(record),
        content,
      ),
    updateNotice: (record) =>
      send(
        `UPDATE ${schema}.notices SET record = $3 WHERE holder = $1 AND id = $2`,
        record.notice.id,
        JSON.stringify(record),
      ),
    removeNotice: (id) => send(`DELETE FROM ${schema}.notices WHERE holder = $1 AND id = $2`, id),
  };
}
