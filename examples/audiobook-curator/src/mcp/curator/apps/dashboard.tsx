import { callTool, useToolCall } from 'agent-bundle/app';
import { type ComponentProps, useState } from 'react';
import { Library } from '../../../dashboard/library';
import type { Book } from '../../../lib/books';
import type { Unreadable } from '../../../lib/sources';
import '../../../dashboard/dashboard.css';
import '../../../dashboard/contents.css';

export const config = {
  title: 'Library dashboard',
  description: 'A table of the library that the model can read, sort, filter and open a book in.',
} satisfies AppConfig;

export default function Dashboard() {
  const call = useToolCall<'tool:curator/inventory'>();
  // A rescan stands in for the call that it repeats, until the host sends another.
  const [rescanned, setRescanned] = useState<{ call: unknown; books: Book[]; unreadable: Unreadable }>();
  const { input } = call;

  switch (call.status) {
    case 'waiting':
      return (
        <Notice title="No library is open" detail="Ask to list your audiobooks, and they will appear here." />
      );
    case 'running':
      return <Notice title="Reading the library…" detail={input?.root} aria-busy />;
    case 'cancelled':
      return <Notice title="Reading was cancelled" detail={input?.root} />;
    case 'failed':
      return <Notice title="The library could not be read" detail={call.error} role="alert" />;
  }
  const rescan =
    input && (async () => setRescanned({ call, ...(await callTool('tool:curator/inventory', input)) }));
  const { books, unreadable } = rescanned?.call === call ? rescanned : call.result;
  return <Library books={books} unreadable={unreadable} root={input?.root} onRescan={rescan} />;
}

function Notice({ title, detail, ...rest }: { title: string; detail?: string } & ComponentProps<'main'>) {
  return (
    <main className="notice" {...rest}>
      <h1>{title}</h1>
      <p>{detail}</p>
    </main>
  );
}
