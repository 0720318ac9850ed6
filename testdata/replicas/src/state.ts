import { defineState } from '@agent-bundle/runtime/state';
import { z } from 'zod';

export default defineState({
  id: 'board',
  lifetime: 'workspace-durable',
  per: 'actor',
  schema: z.array(z.string()),
  initial: [],
  events: { pinned: z.string() },
  reduce: (notes, { payload }) => [...notes, payload],
});
