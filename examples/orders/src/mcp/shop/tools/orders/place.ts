import { Agent, agent } from '@agent-bundle/runtime';
import { newOrder, order, orders } from '../../../../db/schema';

export const config = {
  description: 'Place an order.',
  annotations: { destructiveHint: false },
} satisfies ToolConfig;

export const inputSchema = newOrder;
export const resultSchema = order;

export default async function place({ input }: ToolRouteProps<typeof inputSchema>) {
  const { actor, providers } = await agent();
  const [placed] = await providers.database.db
    .insert(orders)
    .values({ ...input, placedBy: actor?.id.toString() })
    .onConflictDoNothing({ target: orders.reference })
    .returning();
  return (
    placed ?? Agent.Error({ code: 'duplicate', children: `The order ${input.reference} already exists.` })
  );
}
