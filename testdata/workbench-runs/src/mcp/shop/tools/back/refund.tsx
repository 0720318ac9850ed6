import { Agent, agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { description: 'Refunds an order.', scopes: ['orders:write'] };
export const resultSchema = z.object({ currency: z.string() });

export default async function Refund() {
  const { actor } = await agent();
  return (
    <Agent.Result value={{ currency: process.env.CURRENCY ?? 'EUR' }}>
      <Agent.Text>Refunded by {JSON.stringify(actor)}</Agent.Text>
    </Agent.Result>
  );
}
