import { Agent } from '@agent-bundle/runtime';
import { BookTable } from '../lib/book-table';
import { booksOf, clock } from '../lib/books';
import { libraryFiles, libraryRoot } from '../lib/library';

export const config = {
  description: 'Print a table of the books in the library.',
} satisfies ScriptConfig;

export default async function Summary({ argv: [root = libraryRoot()], signal }: ScriptRouteProps) {
  const books = booksOf(await libraryFiles(root, signal));
  const seconds = books.reduce((sum, book) => sum + book.seconds, 0);
  return (
    <Agent.Result value={{ books, seconds }}>
      <Agent.Markdown>
        # {books.length} books, {clock(seconds)} in all
      </Agent.Markdown>
      <BookTable books={books} />
    </Agent.Result>
  );
}
