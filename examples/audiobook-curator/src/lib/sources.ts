import { readdir } from 'node:fs/promises';
import { extname, join, relative } from 'node:path';
import { parseFile } from 'music-metadata';
import { z } from 'zod';

const AUDIO = new Set(['.aac', '.flac', '.m4a', '.m4b', '.mp3', '.ogg', '.opus', '.wav']);

export const audioFile = z.object({
  path: z.string().describe('From the library root.'),
  seconds: z.number(),
  format: z.string(),
  title: z.string().optional(),
  author: z.string().optional(),
  book: z.string().optional(),
  track: z.number().optional(),
  chapters: z.array(z.object({ title: z.string(), start: z.number().describe('In seconds.') })).optional(),
});

export const unreadableFiles = z
  .array(z.object({ path: z.string(), reason: z.string() }))
  .describe('The audio files and folders that could not be read.');

export const receipt = z.object({
  files: z.array(audioFile),
  unreadable: unreadableFiles,
  truncated: z.boolean().describe('Whether there were more files than the limit.'),
});

export type AudioFile = z.infer<typeof audioFile>;
export type Receipt = z.infer<typeof receipt>;
export type Unreadable = z.infer<typeof unreadableFiles>;

interface Scan {
  root: string;
  /** Look only in this folder of the root. Paths are still from the root. */
  folder?: string;
  maxFiles?: number;
}

/** Reads the tags and durations of the audio files under a folder, in order of path. */
export async function inspectSources(
  { root, folder = '.', maxFiles = Number.POSITIVE_INFINITY }: Scan,
  { signal }: { signal: AbortSignal },
): Promise<Receipt> {
  const found: Receipt = { files: [], unreadable: [], truncated: false };
  const failed = (path: string, error: unknown) =>
    found.unreadable.push({
      path: relative(root, path),
      reason: error instanceof Error ? error.message : String(error),
    });
  for await (const file of audioUnder(join(root, folder), failed)) {
    signal.throwIfAborted();
    if (found.files.length + found.unreadable.length >= maxFiles) {
      return { ...found, truncated: true };
    }
    try {
      found.files.push({ path: relative(root, file), ...(await readAudio(file)) });
    } catch (error) {
      failed(file, error);
    }
  }
  return found;
}

async function* audioUnder(
  folder: string,
  failed: (path: string, error: unknown) => void,
): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true });
  entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) {
      try {
        yield* audioUnder(path, failed);
      } catch (error) {
        failed(path, error);
      }
    } else if (AUDIO.has(extname(entry.name).toLowerCase())) {
      yield path;
    }
  }
}

async function readAudio(file: string): Promise<Omit<AudioFile, 'path'>> {
  const { common, format } = await parseFile(file, { duration: true, skipCovers: true });
  if (!format.duration || !format.container) {
    throw new Error('It holds no audio.');
  }
  return {
    seconds: Math.round(format.duration * 100) / 100,
    format: format.container,
    title: common.title,
    author: common.albumartist ?? common.artist,
    book: common.album,
    track: common.track.no ?? undefined,
    chapters: format.chapters?.map(({ title, start }) => ({ title, start })),
  };
}
