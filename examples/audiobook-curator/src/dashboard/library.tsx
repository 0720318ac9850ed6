import { useAgentComponent } from 'agent-bundle/app';
import { useMemo, useState } from 'react';
import { type BookName, keyOf } from '../lib/book-key';
import type { Book } from '../lib/books';
import { Contents } from './contents';
import { libraryTable } from './contract';
import { FilterBar } from './filter-bar';
import { Header, type HeaderProps } from './header';
import { useOpened } from './opened';
import { type Filters, type Order, query } from './query';
import { Table } from './table';

const PAGE_SIZE = 50;

/** The user and the model work on one state, so each sees what the other did. */
export function Library(props: HeaderProps) {
  const { books, unreadable, root = '', onRescan } = props;
  const [state, setState] = useState<{ order: Order; filters: Filters; page: number }>({
    order: { column: 'title', direction: 'ascending' },
    filters: {},
    page: 1,
  });
  const { order, filters } = state;
  const matching = useMemo(() => query(books, filters, order), [books, filters, order]);
  const pages = Math.max(1, Math.ceil(matching.length / PAGE_SIZE));
  const page = Math.min(state.page, pages);
  const shown = matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);

  const sort = (order: Order) => setState((old) => ({ ...old, order, page: 1 }));
  const filter = (filters: Filters) => setState((old) => ({ ...old, filters, page: 1 }));
  const turn = (page: number) => setState((old) => ({ ...old, page: Math.max(1, Math.min(page, pages)) }));

  const { opened, open, close } = useOpened(root);
  const named = ({ title, folder, author }: Partial<BookName>) =>
    shown.filter(
      (book) =>
        book.title === title &&
        book.folder === (folder ?? book.folder) &&
        book.author === (author ?? book.author),
    );
  const detailsOf = (book: Book) =>
    opened?.files ? (
      <Contents
        root={root}
        book={book}
        files={opened.files}
        onClose={close}
        onChanged={() => Promise.all([open(book), onRescan?.()])}
      />
    ) : (
      <p className="contents" role={opened?.problem ? 'alert' : undefined}>
        {opened?.problem ?? 'Reading the book…'}
      </p>
    );

  useAgentComponent(libraryTable, {
    observations: {
      read: {
        read: () => ({
          books: shown,
          matching: matching.length,
          total: books.length,
          unreadable: unreadable.map(({ path }) => path),
          page,
          pages,
          order,
          filters,
        }),
      },
    },
    actions: {
      sort: { execute: sort },
      filter: {
        precondition: ({ minHours = 0, maxHours = minHours }) =>
          minHours <= maxHours || 'minHours is above maxHours.',
        execute: filter,
      },
      open: {
        precondition: (name) =>
          named(name).length === 1 || `${named(name).length} books on this page match. Name exactly one.`,
        async execute(name) {
          const [book] = named(name);
          const problem = book && (await open(book));
          if (problem) {
            throw new Error(problem);
          }
        },
      },
      turn: {
        when: () => pages > 1,
        unavailableReason: 'The books fit on one page.',
        precondition: (input) => input.page <= pages || `There are only ${pages} pages.`,
        execute: (input) => turn(input.page),
      },
    },
  });

  return (
    <main>
      <Header {...props} />
      <section className="card" aria-label="Books">
        <FilterBar filters={filters} onChange={filter} />
        <Table
          books={shown}
          longest={books.reduce((most, book) => Math.max(most, book.seconds), 0)}
          order={order}
          onSort={sort}
          openKey={opened?.key}
          onToggle={(book) => (keyOf(book) === opened?.key ? close() : open(book))}
          detailsOf={detailsOf}
        />
        {shown.length === 0 && (
          <p className="empty">
            {books.length === 0 ? 'There are no audiobooks in this folder.' : 'No book passes these filters.'}
          </p>
        )}
        <footer>
          <output>
            {matching.length} of {books.length} {books.length === 1 ? 'book' : 'books'}
          </output>
          {pages > 1 && (
            <nav aria-label="Pages">
              <button type="button" aria-disabled={page === 1} onClick={() => turn(page - 1)}>
                Previous
              </button>
              Page {page} of {pages}
              <button type="button" aria-disabled={page === pages} onClick={() => turn(page + 1)}>
                Next
              </button>
            </nav>
          )}
        </footer>
      </section>
    </main>
  );
}
