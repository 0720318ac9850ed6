import {
  actionContract,
  defineAgentComponentContract,
  fromJsonSchema,
  observationContract,
} from 'agent-bundle/app';

const nothing = fromJsonSchema({ type: 'object', additionalProperties: false });

export const counter = defineAgentComponentContract({
  type: 'board.counter',
  description: 'A counter </script><!-- <script>',
  observations: {
    read: observationContract({
      description: 'Read the count.',
      output: fromJsonSchema({
        type: 'object',
        properties: { count: { type: 'integer', maximum: 99 } },
        required: ['count'],
      }),
    }),
  },
  actions: {
    add: actionContract({
      description: 'Add to the count.',
      effect: 'local-state',
      input: fromJsonSchema({
        type: 'object',
        properties: { by: { type: 'integer' } },
        required: ['by'],
        additionalProperties: false,
      }),
    }),
    reset: actionContract({
      description: 'Forget the <b>count</b>.',
      effect: 'destructive',
      confirmation: 'required',
      input: nothing,
    }),
  },
});
