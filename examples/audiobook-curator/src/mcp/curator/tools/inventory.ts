import { z } from 'zod';
import { book, booksOf } from '../../../lib/books';
import { inspectSources } from '../../../lib/sources';

export const config = {
  title: 'List the library',
  description: 'List the books in a library, with their authors and running times.',
  annotations: { readOnlyHint: true },
  app: 'dashboard',
} satisfies ToolConfig;

export const inputSchema = z.object({
  root: z.string().describe("The library's folder."),
});

export const resultSchema = z.object({ books: z.array(book) });

export default async function inventory({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const { files } = await inspectSources(input, { signal });
  return { books: booksOf(files) };
}
