import { type Database, openPglite, openPostgres } from '../db/open';

export const config = { lifetime: 'process' } satisfies ProviderConfig;

export default function database() {
  const { DATABASE_URL, ROUTEC_STORE } = process.env;
  if (DATABASE_URL) {
    return openPostgres(DATABASE_URL);
  }
  if (ROUTEC_STORE && ROUTEC_STORE !== 'local') {
    throw new Error('Set DATABASE_URL. Without it, each replica would keep its own data in memory.');
  }
  console.error('DATABASE_URL is not set, so the data is in memory, and ends with this process.');
  return openPglite();
}

/** /readyz asks this. */
export const ready = ({ query }: Database) => query('select 1');

export const dispose = ({ close }: Database) => close();
