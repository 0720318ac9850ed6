import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Asks the database.' };

export default async () => (await (await agent()).providers.pool.query('select 7 as n')).rows[0];
