import type { PgDatabase, PgQueryResultHKT } from 'drizzle-orm/pg-core';
import { createTables } from './schema';

export interface Database {
  db: PgDatabase<PgQueryResultHKT>;
  query(text: string, values?: unknown[]): Promise<unknown>;
  close(): Promise<void>;
}

// The statements of one query are one transaction. Its lock makes replicas that start together take turns.
const setUp = `
  select pg_advisory_xact_lock(hashtext('create tables'));
  create table if not exists rate_limits (key text primary key, points integer not null, expire bigint);
  ${createTables}`;

export async function openPostgres(connectionString: string): Promise<Database> {
  const { Pool } = await import('pg');
  const { drizzle } = await import('drizzle-orm/node-postgres');
  const pool = new Pool({ connectionString, connectionTimeoutMillis: 10_000 });
  pool.on('error', (error) => console.error(`An idle database connection broke: ${error.message}`));
  await pool.query(setUp);
  return { db: drizzle(pool), query: (text, values) => pool.query(text, values), close: () => pool.end() };
}

/** PostgreSQL in this process and in memory, for development and tests. */
export async function openPglite(): Promise<Database> {
  const { PGlite } = await import('@electric-sql/pglite');
  const { drizzle } = await import('drizzle-orm/pglite');
  const lite = await PGlite.create();
  await lite.exec(setUp);
  return { db: drizzle(lite), query: (text, values) => lite.query(text, values), close: () => lite.close() };
}
