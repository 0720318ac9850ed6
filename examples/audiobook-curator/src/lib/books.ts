import { basename, dirname } from 'node:path';
import { z } from 'zod';
import type { AudioFile } from './sources';

export const book = z.object({
  title: z.string(),
  author: z.string().optional(),
  files: z.number().int(),
  seconds: z.number(),
});

export type Book = z.infer<typeof book>;

/** A file with no album tag belongs to its folder. */
export function titleOf(file: AudioFile): string {
  return file.book ?? basename(dirname(file.path));
}

/** Groups files into books by their tags. */
export function booksOf(files: AudioFile[]): Book[] {
  const books = new Map<string, Book>();
  for (const file of files) {
    const title = titleOf(file);
    const key = JSON.stringify([file.author, title]);
    const entry = books.get(key) ?? { title, author: file.author, files: 0, seconds: 0 };
    books.set(key, { ...entry, files: entry.files + 1, seconds: entry.seconds + file.seconds });
  }
  return [...books.values()];
}

/** 3725 gives 1:02:05. */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const twoDigits = (value: number) => String(value % 60).padStart(2, '0');
  return `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60))}:${twoDigits(whole)}`;
}
