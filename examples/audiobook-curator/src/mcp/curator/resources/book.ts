import { agent } from '@agent-bundle/runtime';
import { titleOf } from '../../../lib/books';
import { libraryFiles, libraryRoot } from '../../../lib/library';

export const config = {
  description: 'The files of one book.',
  uriTemplate: 'audiobook://book/{title}',
  mimeType: 'application/json',
} satisfies ResourceConfig;

export const complete = {
  async title(typed: string) {
    const titles = (await libraryFiles(libraryRoot(), (await agent()).signal)).map(titleOf);
    return [...new Set(titles)].filter((title) => title.toLowerCase().startsWith(typed.toLowerCase()));
  },
};

export default async function book({ input, signal }: ResourceRouteProps) {
  const files = (await libraryFiles(libraryRoot(), signal)).filter((file) => titleOf(file) === input.title);
  if (files.length === 0) {
    throw new Error(`The library has no book called "${input.title}".`);
  }
  return { title: input.title, files };
}
