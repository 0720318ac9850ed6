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
});

export const receipt = z.object({
  files: z.array(audioFile),
  unreadable: z.array(z.object({ path: z.string(), reason: z.string() })),
  truncated: z.boolean().describe('Whether there were more files than the limit.'),
});

export type AudioFile = z.infer<typeof audioFile>;
export type Receipt = z.infer<typeof receipt>;

/** Reads the tags and durations of the audio files under a folder, in order of path. */
export async function inspectSources(
  { root, maxFiles = Number.POSITIVE_INFINITY }: { root: string; maxFiles?: number },
  { signal }: { signal: AbortSignal },
): Promise<Receipt> {
  const found: Receipt = { files: [], unreadable: [], truncated: false };
  for await (const file of audioUnder(root)) {
    signal.throwIfAborted();
    if (found.files.length + found.unreadable.length === maxFiles) {
      return { ...found, truncated: true };
    }
    const path = relative(root, file);
    try {
      found.files.push({ path, ...(await readAudio(file)) });
    } catch (error) {
      found.unreadable.push({ path, reason: error instanceof Error ? error.message : String(error) });
    }
  }
  return found;
}

async function* audioUnder(folder: string): AsyncGenerator<string> {
  const entries = await readdir(folder, { withFileTypes: true });
  entries.sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
    if (entry.isDirectory()) {
      yield* audioUnder(join(folder, entry.name));
    } else if (AUDIO.has(extname(entry.name).toLowerCase())) {
      yield join(folder, entry.name);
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
  };
}
