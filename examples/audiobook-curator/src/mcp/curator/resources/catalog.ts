import { booksOf } from '../../../lib/books';
import { libraryRoot, readLibrary } from '../../../lib/library';

export const config = {
  description: 'Every book in the library.',
  mimeType: 'application/json',
} satisfies ResourceConfig;

export default async function catalog({ signal }: ResourceRouteProps) {
  const { files, unreadable } = await readLibrary(libraryRoot(), signal);
  return { books: booksOf(files), unreadable };
}
