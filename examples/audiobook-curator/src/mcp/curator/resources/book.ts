import { agent } from '@agent-bundle/runtime';
import { bookOf } from '../../../lib/books';
import { libraryRoot, readLibrary } from '../../../lib/library';

export const config = {
  description: 'The files of one book.',
  uriTemplate: 'audiobook://book/{title}',
  mimeType: 'application/json',
} satisfies ResourceConfig;

export const complete = {
  async title(typed: string) {
    const { files } = await readLibrary(libraryRoot(), (await agent()).signal);
    const titles = files.map((file) => bookOf(file).title);
    return [...new Set(titles)].filter((title) => title.toLowerCase().startsWith(typed.toLowerCase()));
  },
};

export default async function book({ input, signal }: ResourceRouteProps) {
  const library = await readLibrary(libraryRoot(), signal);
  const files = library.files.filter((file) => bookOf(file).title === input.title);
  if (files.length === 0) {
    throw new Error(`The library has no book called "${input.title}".`);
  }
  return { title: input.title, files };
}
