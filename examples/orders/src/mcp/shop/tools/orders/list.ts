import { agent } from '@agent-bundle/runtime';
import { and, desc, eq, lt } from 'drizzle-orm';
import { z } from 'zod';
import { order, orders } from '../../../../db/schema';

export const config = {
  description: 'List orders, newest first.',
  annotations: { readOnlyHint: true },
  scopes: ['orders:read'],
} satisfies ToolConfig;

export const inputSchema = z.object({
  customer: order.shape.customer.optional(),
  before: order.shape.id.optional().describe('For the next page, the id of the last order on this one.'),
  limit: z.int().min(1).max(100).default(20),
});

export const resultSchema = z.object({ orders: z.array(order) });

export default async function list({ input }: ToolRouteProps<typeof inputSchema>) {
  const { db } = (await agent()).providers.database;
  const matches = and(
    input.customer === undefined ? undefined : eq(orders.customer, input.customer),
    input.before === undefined ? undefined : lt(orders.id, input.before),
  );
  return {
    orders: await db.select().from(orders).where(matches).orderBy(desc(orders.id)).limit(input.limit),
  };
}
