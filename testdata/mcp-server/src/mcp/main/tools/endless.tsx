import { setTimeout as delay } from 'node:timers/promises';
import { Agent } from '@agent-bundle/runtime';

export const config = { timeoutMs: 300 } satisfies ToolConfig;

async function Again() {
  await delay(5);
  return <Again />;
}

export default () => (
  <Agent.Result>
    <Again />
  </Agent.Result>
);
