import { agent } from '@agent-bundle/runtime';

export default async () => (await agent()).lineage;
