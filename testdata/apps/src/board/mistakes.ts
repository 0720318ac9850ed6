// Nothing imports this. `routec check` fails unless each marked line is a type error.

import { bindAgentComponent, callTool, useToolCall } from 'agent-bundle/app';
import { counter } from './contracts';

export function useMistakes() {
  // @ts-expect-error no such tool
  callTool('tool:desk/wave', {});
  // @ts-expect-error the name is a string
  callTool('tool:desk/greet', { name: 1 });
  // @ts-expect-error the result has no such key
  callTool('tool:desk/greet', { name: 'Ada' }).then((result) => result.farewell);
  // @ts-expect-error the input has no such key
  useToolCall<'tool:desk/greet'>().input?.age;

  const observations = { read: { read: () => ({ count: 1 }) } };
  const execute = () => {};
  bindAgentComponent(counter, { observations, actions: { add: { execute }, reset: { execute } } });
  // @ts-expect-error a binding is missing
  bindAgentComponent(counter, { observations, actions: { add: { execute } } });
  bindAgentComponent(counter, {
    // @ts-expect-error the count is a number
    observations: { read: { read: () => ({ count: '1' }) } },
    actions: {
      // @ts-expect-error the input has no such key
      add: { execute: (input) => input.times },
      // @ts-expect-error an effect comes from the contract
      reset: { execute, effect: 'read' },
    },
  });
}
