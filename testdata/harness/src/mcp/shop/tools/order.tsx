import { Agent, agent } from '@agent-bundle/runtime';
import { z } from 'zod';
import { stock } from '../../../lib/stock';

export const config = { cli: true, app: 'counter' } satisfies ToolConfig;
export const inputSchema = z.object({ item: z.string(), count: z.number().default(1) });
export const resultSchema = z.object({ total: z.number(), orders: z.array(z.string()) });

export default async function Order({ input }: ToolRouteProps<typeof inputSchema>) {
  const { providers, state, invocation, progress } = await agent();
  if (!stock.has(input.item)) {
    throw new RangeError(`no ${input.item} in stock`);
  }
  await progress.report({ completed: 1, total: 2 });
  const after = await state?.dispatch('ordered', input.item, { idempotencyKey: invocation.id });
  return (
    <Agent.Result value={{ total: providers.till.price * input.count, ...after?.state }}>
      <Agent.Markdown>Ordered **{input.item}**.</Agent.Markdown>
    </Agent.Result>
  );
}
