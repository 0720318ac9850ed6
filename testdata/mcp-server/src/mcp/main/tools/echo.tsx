import { setTimeout as delay } from 'node:timers/promises';
import { Agent, agent } from '@agent-bundle/runtime';

const numbers = new Map<string, number>();

async function Echo({ pause }: { pause: number }) {
  await delay(pause);
  return <Agent.Text>{numbers.get((await agent()).invocation.id)}</Agent.Text>;
}

export default async function echo({ input }: { input: { n: number } }) {
  numbers.set((await agent()).invocation.id, input.n);
  return <Echo pause={(input.n * 7) % 23} />;
}
