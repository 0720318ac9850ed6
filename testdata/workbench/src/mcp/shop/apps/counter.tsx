import {
  actionContract,
  defineAgentComponentContract,
  fromJsonSchema,
  host,
  useAgentComponent,
  useToolCall,
} from 'agent-bundle/app';
import { useState } from 'react';

export const contract = defineAgentComponentContract({
  type: 'till',
  description: 'The till.',
  observations: {},
  actions: {
    ring: actionContract({
      description: 'Rings up an amount.',
      effect: 'local-state',
      input: fromJsonSchema({
        type: 'object',
        properties: { amount: { type: 'number' } },
        required: ['amount'],
      }),
    }),
  },
});

export default function Counter() {
  const [total, setTotal] = useState(0);
  const call = useToolCall();
  useAgentComponent(contract, { actions: { ring: { execute: ({ amount }) => setTotal(total + amount) } } });
  return (
    <p>
      Total {total}, call {call.status}
      <button type="button" onClick={() => host.sendMessage('One tea, please')}>
        Order
      </button>
    </p>
  );
}
