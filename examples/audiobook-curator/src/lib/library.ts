import { readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { audioFile, inspectSources, unreadableFiles } from './sources';

const INDEX = '.curator-index.json';

const index = z.object({ version: z.literal(2), files: z.array(audioFile), unreadable: unreadableFiles });

type Library = Omit<z.infer<typeof index>, 'version'>;

/** The library that the resources and the prompt describe. */
export function libraryRoot(): string {
  return process.env.AUDIOBOOK_LIBRARY || join(homedir(), 'Audiobooks');
}

/** The library's files: from its index, or read one by one if it has none. */
export async function readLibrary(root: string, signal: AbortSignal): Promise<Library> {
  try {
    return index.parse(JSON.parse(await readFile(join(root, INDEX), 'utf8')));
  } catch {
    // The index only saves time, so a missing, older or damaged one loses nothing.
    return inspectSources({ root }, { signal });
  }
}

export async function writeIndex(root: string, { files, unreadable }: Library): Promise<string> {
  const path = join(root, INDEX);
  await writeFile(`${path}.new`, JSON.stringify({ version: 2, files, unreadable }));
  await rename(`${path}.new`, path);
  return path;
}
