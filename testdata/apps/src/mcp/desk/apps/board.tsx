import { callTool, useAgentComponent, useHost, useToolCall } from 'agent-bundle/app';
import { lazy, StrictMode, Suspense, useState } from 'react';
import { counter } from '../../../board/contracts';
import dot from '../../../board/dot.svg';
import '../../../board/board.css';

export const config = {
  title: 'Board </title>',
  csp: { connectDomains: ['https://example.com'] },
} satisfies AppConfig;

const Note = lazy(() => import('../../../board/note'));

const hostile = `</script><p id=escaped></SCRIPT >${/[</script>]/.test('<')}${String.raw`\n</script>`}<!-- <script>`;

function Counter() {
  const [count, setCount] = useState(0);
  useAgentComponent(counter, {
    observations: { read: { read: () => ({ count }) } },
    actions: {
      add: {
        precondition: ({ by }) => count + by >= 0 || 'The count cannot go below zero.',
        execute: ({ by }) => setCount(count + by),
      },
      reset: { when: () => count > 0, unavailableReason: 'It is already zero.', execute: () => setCount(0) },
    },
  });
  return <output>{count}</output>;
}

export default function Board() {
  const call = useToolCall<'tool:desk/greet'>();
  const [shown, setShown] = useState(false);
  const [answer, setAnswer] = useState('');
  const ask = async () => {
    const { greeting } = await callTool('tool:desk/greet', { name: 'page' });
    const primes = await callTool('tool:desk/primes', {});
    const refusal = await callTool('tool:desk/greet', { name: '' }).catch(String);
    setAnswer(`${greeting}; ${primes.join('+')}; ${refusal}`);
  };
  return (
    <StrictMode>
      <img src={dot} alt="Dot" />
      <p id="hostile">{hostile}</p>
      <p id="call">{[call.status, call.input?.name, call.result?.greeting, call.error].join('|')}</p>
      <p id="theme">{useHost().theme}</p>
      <p id="answer">{answer}</p>
      <button type="button" onClick={ask}>
        Ask
      </button>
      <button type="button" onClick={() => setShown(!shown)}>
        Swap
      </button>
      <Suspense>{shown ? <Note /> : <Counter />}</Suspense>
    </StrictMode>
  );
}
