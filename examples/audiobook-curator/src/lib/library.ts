import { readFile, rename, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { type AudioFile, audioFile, inspectSources } from './sources';

const INDEX = '.curator-index.json';

const index = z.object({ version: z.literal(1), files: z.array(audioFile) });

/** The library that the resources and the prompt describe. */
export function libraryRoot(): string {
  return process.env.AUDIOBOOK_LIBRARY || join(homedir(), 'Audiobooks');
}

/** The library's files: from its index, or read one by one if it has none. */
export async function libraryFiles(root: string, signal: AbortSignal): Promise<AudioFile[]> {
  try {
    return index.parse(JSON.parse(await readFile(join(root, INDEX), 'utf8'))).files;
  } catch {
    // The index only saves time, so a missing or damaged one loses nothing.
    return (await inspectSources({ root }, { signal })).files;
  }
}

export async function writeIndex(root: string, files: AudioFile[]): Promise<string> {
  const path = join(root, INDEX);
  await writeFile(`${path}.new`, JSON.stringify({ version: 1, files }));
  await rename(`${path}.new`, path);
  return path;
}
