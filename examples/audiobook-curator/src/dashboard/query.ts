import type { SchemaOutput } from 'agent-bundle';
import type { Book } from '../lib/books';
import type { libraryTable } from './contract';

export type Order = SchemaOutput<typeof libraryTable.actions.sort.input>;
export type Filters = SchemaOutput<typeof libraryTable.actions.filter.input>;

const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: 'base' });

const comparisons: Record<Order['column'], (a: Book, b: Book) => number> = {
  title: (a, b) => collator.compare(a.title, b.title),
  author: (a, b) => collator.compare(a.author ?? '', b.author ?? ''),
  files: (a, b) => a.files - b.files,
  length: (a, b) => a.seconds - b.seconds,
};

function plain(text = ''): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase().trim();
}

/** A running time as the table rounds it, so that a book shown as 1 h 06 min counts as 1.1 hours. */
function shownHours(seconds: number): number {
  return seconds < 60 ? Math.round(seconds) / 3600 : Math.round(seconds / 60) / 60;
}

/** The books that pass the filters, in order. */
export function query(books: Book[], filters: Filters, { column, direction }: Order): Book[] {
  const { minHours = 0, maxHours = Number.POSITIVE_INFINITY } = filters;
  const [title, author] = [plain(filters.title), plain(filters.author)];
  const sign = direction === 'ascending' ? 1 : -1;
  return books
    .filter((book) => plain(book.title).includes(title) && plain(book.author).includes(author))
    .filter(({ seconds }) => shownHours(seconds) >= minHours && shownHours(seconds) <= maxHours)
    .sort((a, b) => sign * comparisons[column](a, b) || comparisons.title(a, b));
}

/** 45300 gives 12 h 35 min. */
export function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) {
    return `${Math.round(seconds)} s`;
  }
  return minutes < 60
    ? `${minutes} min`
    : `${Math.floor(minutes / 60)} h ${String(minutes % 60).padStart(2, '0')} min`;
}
