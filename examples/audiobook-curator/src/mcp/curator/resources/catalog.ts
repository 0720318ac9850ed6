import { booksOf } from '../../../lib/books';
import { libraryFiles, libraryRoot } from '../../../lib/library';

export const config = {
  description: 'Every book in the library.',
  mimeType: 'application/json',
} satisfies ResourceConfig;

export default async function catalog({ signal }: ResourceRouteProps) {
  return { books: booksOf(await libraryFiles(libraryRoot(), signal)) };
}
