import { defineState } from '@agent-bundle/runtime/state';
import { z } from 'zod';

export default defineState({
  id: 'orders',
  lifetime: 'workspace-durable',
  schema: z.object({ orders: z.array(z.string()) }),
  initial: { orders: [] },
  events: { ordered: z.string() },
  reduce: ({ orders }, { payload }) => ({ orders: [...orders, payload] }),
});
