import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';
import { BookTable } from '../../../lib/book-table';
import { booksOf } from '../../../lib/books';
import { libraryRoot, readLibrary } from '../../../lib/library';
import { UnreadableList } from '../../../lib/unreadable-list';

export const config = {
  title: 'Curate the library',
  description: 'Ask for a plan to tidy the library.',
} satisfies PromptConfig;

export const inputSchema = z.object({
  goal: z.string().default('consistent tags and one format').describe('What the library should end up with.'),
});

export default async function Curate({ input, signal }: PromptRouteProps<typeof inputSchema>) {
  const root = libraryRoot();
  const { files, unreadable } = await readLibrary(root, signal);
  return (
    <>
      <Agent.Text>
        Plan how to give the audiobooks in {root} {input.goal}. Check each book with the inspect tool first,
        and ask before you convert anything.
      </Agent.Text>
      <BookTable books={booksOf(files)} />
      <UnreadableList files={unreadable} />
    </>
  );
}
