// The sessions of one server, as all its replicas see them.

import { digestOfText } from '../node/digest.ts';
import type { SessionRecords } from '../state/cluster.ts';
import type { Database, Waiting } from './database.ts';
import { storeTables } from './layout.ts';
import { ensureTables } from './tables.ts';

/** Clients seldom end their sessions. So one ends after this long unused, or when its actor has this many newer. */
const idleDays = 7;
const mostForActor = 10_000;
/** A session's time of last use is written no more often than this. */
const usedMinutes = 1;

export function sessionRecords(database: Database, server: string): SessionRecords {
  const sessions = `${database.schema}.sessions`;
  const subscriptions = `${database.schema}.subscriptions`;
  const query = async <Row>(text: string, values: unknown[], waiting?: Waiting) => {
    await ensureTables(database, storeTables);
    return database.query<Row>(text, values, waiting);
  };
  const ownerKey = (owner: string | undefined) => digestOfText(JSON.stringify(owner ?? null));
  /**
   * On a change, each of this process's sessions asks who has subscribed. They share one query, kept here.
   */
  const asked = new Map<string, Promise<Set<string>>>();

  return {
    async add(id, owner, opening) {
      await query(
        `WITH spare AS (
            SELECT id FROM ${sessions} WHERE used < now() - interval '${idleDays} days' UNION
            (SELECT id FROM ${sessions} WHERE server = $2 AND owner = $3 ORDER BY used DESC OFFSET ${mostForActor - 1})
          ), removed AS (
            DELETE FROM ${sessions} WHERE id IN
              (SELECT id FROM ${sessions} WHERE id IN (SELECT id FROM spare) FOR UPDATE SKIP LOCKED)
          )
          INSERT INTO ${sessions} (id, server, owner, opening) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
        [id, server, ownerKey(owner), opening],
      );
    },
    async find(id, owner, isKnown) {
      const own = 'id = $1 AND server = $2 AND owner = $3';
      const [row] = await query<{ opening: string | null; log_level: string | null }>(
        `WITH touched AS (
            UPDATE ${sessions} SET used = now() WHERE ${own} AND used < now() - interval '${usedMinutes} minutes'
          )
          SELECT CASE WHEN NOT $4 THEN opening END AS opening, log_level FROM ${sessions} WHERE ${own}`,
        [id, server, ownerKey(owner), isKnown],
        isKnown ? { patienceMs: 0 } : undefined,
      );
      return row && { opening: row.opening ?? undefined, logLevel: row.log_level ?? undefined };
    },
    async setLogLevel(id, level) {
      await query(`UPDATE ${sessions} SET log_level = $2 WHERE id = $1`, [id, level]);
    },
    async subscribe(id, uri, most) {
      const added = await query(
        `INSERT INTO ${subscriptions} SELECT id, $2 FROM ${sessions}
          WHERE id = $1 AND (SELECT count(*) FROM ${subscriptions} WHERE session = $1 AND uri <> $2) < $3
          ON CONFLICT (session, uri) DO UPDATE SET uri = $2 RETURNING uri`,
        [id, digestOfText(uri), most],
      );
      return added.length > 0;
    },
    async unsubscribe(id, uri) {
      await query(`DELETE FROM ${subscriptions} WHERE session = $1 AND uri = $2`, [id, digestOfText(uri)]);
    },
    subscribersOf(uri) {
      const answer =
        asked.get(uri) ??
        Promise.resolve().then(async () => {
          asked.delete(uri);
          const text = `SELECT session FROM ${subscriptions} WHERE uri = $1`;
          const rows = await query<{ session: string }>(text, [digestOfText(uri)]);
          return new Set(rows.map(({ session }) => session));
        });
      asked.set(uri, answer);
      return answer;
    },
    async remove(id) {
      await query(`DELETE FROM ${sessions} WHERE id = $1`, [id]);
    },
  };
}
