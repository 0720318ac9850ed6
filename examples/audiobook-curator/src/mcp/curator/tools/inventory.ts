import { z } from 'zod';
import { book, booksOf } from '../../../lib/books';
import { inspectSources, unreadableFiles } from '../../../lib/sources';

export const config = {
  title: 'List the library',
  description:
    'List the books in a library, with their authors and running times, and the files that cannot be read.',
  annotations: { readOnlyHint: true },
  app: 'dashboard',
} satisfies ToolConfig;

export const inputSchema = z.object({
  root: z.string().describe("The library's folder."),
});

export const resultSchema = z.object({ books: z.array(book), unreadable: unreadableFiles });

export default async function inventory({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const { files, unreadable } = await inspectSources(input, { signal });
  return { books: booksOf(files), unreadable };
}
