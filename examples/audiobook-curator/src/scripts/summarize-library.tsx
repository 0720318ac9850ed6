import { Agent } from '@agent-bundle/runtime';
import { BookTable } from '../lib/book-table';
import { booksOf, clock } from '../lib/books';
import { libraryRoot, readLibrary } from '../lib/library';
import { UnreadableList } from '../lib/unreadable-list';

export const config = {
  description: 'Print a table of the books in the library.',
} satisfies ScriptConfig;

export default async function Summary({ argv: [root = libraryRoot()], signal }: ScriptRouteProps) {
  const { files, unreadable } = await readLibrary(root, signal);
  const books = booksOf(files);
  const seconds = books.reduce((sum, book) => sum + book.seconds, 0);
  return (
    <Agent.Result value={{ books, seconds, unreadable }}>
      <Agent.Markdown>
        # {books.length} books, {clock(seconds)} in all
      </Agent.Markdown>
      <BookTable books={books} />
      <UnreadableList files={unreadable} />
    </Agent.Result>
  );
}
