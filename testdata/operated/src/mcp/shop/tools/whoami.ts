import { agent } from '@agent-bundle/runtime';

export const config = { description: 'Names the caller.', providers: [] };

export default async () => JSON.stringify((await agent()).actor ?? null);
