import { basename, dirname, parse } from 'node:path';
import { z } from 'zod';
import { type BookName, keyOf } from './book-key';
import type { AudioFile } from './sources';

export const book = z.object({
  title: z.string(),
  author: z.string().optional(),
  folder: z.string().describe("The book's folder, from the library root."),
  files: z.number().int(),
  seconds: z.number(),
});

export type Book = z.infer<typeof book>;

/** A name such as `Disc 1` or `CD02`, which names a part of a book and not the book. */
const PART = /^(dis[ck]|cd|part)[ _-]*\d+$/i;

/** The book that a file belongs to. With no album tag, it takes its title from its folder. */
export function bookOf({ path, book: album, author }: AudioFile): BookName {
  const parent = dirname(path);
  const folder = PART.test(basename(parent)) ? dirname(parent) : parent;
  if (album && !PART.test(album)) {
    return { title: album, author, folder };
  }
  const named = folder === '.' ? parent : folder;
  return { title: named === '.' ? parse(path).name : basename(named), author, folder };
}

/** Groups files into books, by their folders and tags. */
export function booksOf(files: AudioFile[]): Book[] {
  const books = new Map<string, Book>();
  for (const file of files) {
    const name = bookOf(file);
    const entry = books.get(keyOf(name)) ?? { ...name, files: 0, seconds: 0 };
    books.set(keyOf(name), { ...entry, files: entry.files + 1, seconds: entry.seconds + file.seconds });
  }
  return [...books.values()];
}

/** 3725 gives 1:02:05. */
export function clock(seconds: number): string {
  const whole = Math.round(seconds);
  const twoDigits = (value: number) => String(value % 60).padStart(2, '0');
  return `${Math.floor(whole / 3600)}:${twoDigits(Math.floor(whole / 60))}:${twoDigits(whole)}`;
}
