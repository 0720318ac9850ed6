import { callTool, useToolCall } from 'agent-bundle/app';
import { useState } from 'react';
import { Library } from '../../../dashboard/library';
import type { Book } from '../../../lib/books';
import '../../../dashboard/dashboard.css';

export const config = {
  title: 'Library dashboard',
  description: 'A table of the library that the model can read, sort and filter.',
} satisfies AppConfig;

export default function Dashboard() {
  const call = useToolCall<'tool:curator/inventory'>();
  // A rescan stands in for the call that it repeats, until the host sends another.
  const [rescanned, setRescanned] = useState<{ call: unknown; books: Book[] }>();
  const { input } = call;

  if (call.status !== 'done') {
    return call.error ? (
      <main className="notice" role="alert">
        <h1>The library could not be read</h1>
        <p>{call.error}</p>
      </main>
    ) : (
      <main className="notice" aria-busy="true">
        <h1>Reading the library…</h1>
        <p>{input?.root}</p>
      </main>
    );
  }
  const rescan =
    input && (async () => setRescanned({ call, ...(await callTool('tool:curator/inventory', input)) }));
  const { books } = rescanned?.call === call ? rescanned : call.result;
  return <Library books={books} root={input?.root} onRescan={rescan} />;
}
