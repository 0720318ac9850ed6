import { Agent, agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { providers: [] } satisfies ToolConfig;
export const inputSchema = z.object({ way: z.string(), act: z.enum(['throw', 'wait', 'ask']).optional() });
// Checked twice, it would give 10,000.
export const resultSchema = z.object({
  runs: z.number(),
  cents: z.number().overwrite((euros) => euros * 100),
});

let runs = 0;

export default async function run({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const { providers, invocation, client } = await agent();
  if (input.act === 'throw') {
    throw Object.assign(new Error('It failed.'), { params: ['secret'] });
  }
  if (input.act === 'wait') {
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    console.error(`aborted ${signal.reason.code}`);
  }
  if (input.act === 'ask') {
    await client.elicit({ message: 'Sure?', requestedSchema: z.object({}) });
  }
  const value = { runs: ++runs, cents: 1 };
  const inner = { ...providers.db, id: invocation.id };
  return input.way === 'share' ? <Agent.Result value={value} metadata={{ inner }} /> : value;
}
