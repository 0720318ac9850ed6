import { Pool } from 'pg';

export const config = { lifetime: 'process' } satisfies ProviderConfig;

export default function pool() {
  const connectionString = process.env.DATABASE_URL;
  if (!connectionString) {
    throw new Error('DATABASE_URL is not set');
  }
  return new Pool({ connectionString }).on('error', () => {});
}

export const ready = (value: Pool) => value.query(process.env.READY_QUERY ?? "select 'probe'");

export async function dispose(value: Pool) {
  await value.end();
  console.error('pool ended');
}
