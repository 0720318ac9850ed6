import { Agent, agent } from '@agent-bundle/runtime';
import { gt } from 'drizzle-orm';
import { z } from 'zod';
import { order, orders } from '../../../../db/schema';

export const config = {
  description: 'Export the orders as JSON Lines, oldest first. A large export comes in parts.',
  // Being idempotent, it runs again on another replica if its own dies.
  annotations: { readOnlyHint: true, idempotentHint: true },
  scopes: ['orders:read'],
  task: true,
} satisfies ToolConfig;

export const inputSchema = z.object({
  after: order.shape.id.default(0).describe('The `next` of the part before.'),
});

export const resultSchema = z.object({
  count: z.int(),
  next: z.int().optional().describe('If present, there may be more: call again with it as `after`.'),
});

const pageSize = 500;
/** Leaves room for one more page within the 8 MiB of a task's result. */
const partBytes = 2 << 20;

export default async function exportOrders({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const { progress, providers } = await agent();
  const { db } = providers.database;
  const total = await db.$count(orders, gt(orders.id, input.after));
  let next: number | undefined = input.after;
  let text = '';
  let count = 0;
  while (next !== undefined && Buffer.byteLength(text) < partBytes) {
    signal.throwIfAborted();
    const page = await db.select().from(orders).where(gt(orders.id, next)).orderBy(orders.id).limit(pageSize);
    text += page.map((row) => `${JSON.stringify(row)}\n`).join('');
    count += page.length;
    next = page[pageSize - 1]?.id;
    await progress.report({ completed: count, total, message: 'Exporting' });
  }
  const file = { uri: 'orders://export.jsonl', name: 'export.jsonl', mimeType: 'application/jsonl', text };
  return Agent.Result({ value: { count, next }, children: Agent.Resource(file) });
}
