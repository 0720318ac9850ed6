import { defineState } from '@agent-bundle/runtime/state';
import { fromJsonSchema } from 'agent-bundle';

export default defineState({
  id: 'counter',
  lifetime: 'workspace-durable',
  schema: fromJsonSchema({ type: 'object', properties: { count: { type: 'number' } }, required: ['count'] }),
  initial: { count: 0 },
  events: { added: fromJsonSchema({ type: 'number' }) },
  reduce: ({ count }, { payload }) => ({ count: count + payload }),
});
