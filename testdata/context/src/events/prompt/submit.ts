import { agent } from '@agent-bundle/runtime';

export const config = { runtime: 'standalone', providers: [] } satisfies EventConfig;

export default async function deliver() {
  const deliveries = (await (await agent()).notices?.read()) ?? [];
  return deliveries.length > 0 ? { outcome: 'deny', reason: 'delivered' } : undefined;
}
