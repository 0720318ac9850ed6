import { z } from 'zod';
import { keyOf } from '../../../lib/book-key';
import { book, bookOf } from '../../../lib/books';
import { withChapters } from '../../../lib/chapters';
import { audioFile, inspectSources } from '../../../lib/sources';

export const config = {
  title: 'Open a book',
  description: 'List the files and chapters of one book, named as the inventory names it.',
  annotations: { readOnlyHint: true },
} satisfies ToolConfig;

export const inputSchema = book.pick({ folder: true, title: true, author: true }).extend({
  root: z.string().describe("The library's folder."),
});

export const resultSchema = z.object({ files: z.array(audioFile) });

export default async function contents({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const found = await inspectSources({ root: input.root, folder: input.folder }, { signal });
  const files = [];
  for (const file of found.files.filter((one) => keyOf(bookOf(one)) === keyOf(input))) {
    files.push(await withChapters(input.root, file, signal));
  }
  if (files.length === 0) {
    throw new Error(`${input.folder} has no book called "${input.title}".`);
  }
  return { files };
}
