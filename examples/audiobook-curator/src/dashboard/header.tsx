import { startTransition, useActionState } from 'react';
import type { Book } from '../lib/books';
import type { Unreadable } from '../lib/sources';
import { duration } from './query';

export interface HeaderProps {
  books: Book[];
  unreadable: Unreadable;
  root?: string;
  onRescan?: () => Promise<void>;
}

export function Header({ books, unreadable, root, onRescan }: HeaderProps) {
  const [problem, rescan, scanning] = useActionState(
    async () => onRescan?.().catch((error: Error) => error.message),
    undefined,
  );
  const totals = {
    Books: books.length,
    Authors: new Set(books.flatMap((book) => book.author ?? [])).size,
    Files: books.reduce((sum, book) => sum + book.files, 0),
    'Listening time': duration(books.reduce((sum, book) => sum + book.seconds, 0)),
  };
  return (
    <header>
      <div className="heading">
        <div>
          <h1>Audiobook library</h1>
          <p>{root}</p>
        </div>
        {onRescan && (
          <button type="button" aria-disabled={scanning} onClick={() => scanning || startTransition(rescan)}>
            {scanning ? 'Scanning…' : 'Rescan'}
          </button>
        )}
      </div>
      {typeof problem === 'string' && <p role="alert">{problem}</p>}
      <dl>
        {Object.entries(totals).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value.toLocaleString()}</dd>
          </div>
        ))}
      </dl>
      {unreadable.length > 0 && (
        <details className="unreadable">
          <summary>
            {unreadable.length} {unreadable.length === 1 ? 'file' : 'files'} could not be read
          </summary>
          <ul>
            {unreadable.map(({ path, reason }) => (
              <li key={path}>
                <b>{path}</b>: {reason}
              </li>
            ))}
          </ul>
        </details>
      )}
    </header>
  );
}
