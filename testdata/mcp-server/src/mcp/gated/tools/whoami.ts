import { agent } from '@agent-bundle/runtime';

export default async () => (await agent()).actor?.id ?? 'nobody';
