import { resolve } from 'node:path';
import { z } from 'zod';
import { ffprobe, MissingFfmpeg } from './ffmpeg';
import type { AudioFile } from './sources';

const probed = z.object({
  chapters: z.array(
    z.object({ start_time: z.coerce.number(), tags: z.object({ title: z.string().optional() }).optional() }),
  ),
});

/** Adds the chapter marks of an M4B or M4A file, of which music-metadata finds only some. It needs ffmpeg. */
export async function withChapters(root: string, file: AudioFile, signal: AbortSignal): Promise<AudioFile> {
  if (!/\.m4[ab]$/i.test(file.path)) {
    return file;
  }
  try {
    const source = `file:${resolve(root, file.path)}`;
    const printed = await ffprobe(['-v', 'error', '-show_chapters', '-of', 'json', source], signal);
    const chapters = probed.parse(JSON.parse(printed)).chapters.map(({ start_time, tags }, i) => ({
      title: tags?.title ?? `Chapter ${i + 1}`,
      start: start_time,
    }));
    return chapters.length > 0 ? { ...file, chapters } : file;
  } catch (error) {
    if (error instanceof MissingFfmpeg) {
      return file;
    }
    throw error;
  }
}
