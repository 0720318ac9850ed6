import { agent } from '@agent-bundle/runtime';

export const config = { providers: ['pool'] } satisfies ToolConfig;

export default async function stateless() {
  const { providers } = await agent();
  return { providers: Object.keys(providers), uses: ++providers.pool.uses };
}
