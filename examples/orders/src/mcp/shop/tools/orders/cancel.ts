import { Agent, agent } from '@agent-bundle/runtime';
import { eq } from 'drizzle-orm';
import { order, orders } from '../../../../db/schema';

export const config = {
  description: 'Cancel an order.',
  annotations: { destructiveHint: true, idempotentHint: true },
} satisfies ToolConfig;

export const inputSchema = order.pick({ reference: true });
export const resultSchema = order;

export default async function cancel({ input }: ToolRouteProps<typeof inputSchema>) {
  const { db } = (await agent()).providers.database;
  const [cancelled] = await db
    .update(orders)
    .set({ status: 'cancelled' })
    .where(eq(orders.reference, input.reference))
    .returning();
  return cancelled ?? Agent.Error({ code: 'not-found', children: `There is no order ${input.reference}.` });
}
