import { type CSSProperties, Fragment, type ReactNode, useEffect, useRef } from 'react';
import { keyOf } from '../lib/book-key';
import type { Book } from '../lib/books';
import { duration, type Order } from './query';

const columns = [
  ['title', 'Title'],
  ['author', 'Author'],
  ['files', 'Files'],
  ['length', 'Length'],
] as const;

interface TableProps {
  books: Book[];
  /** The running time that fills a bar. */
  longest: number;
  order: Order;
  onSort: (order: Order) => void;
  /** The key of the open book, under whose row `detailsOf` is shown. */
  openKey?: string;
  onToggle: (book: Book) => void;
  detailsOf: (book: Book) => ReactNode;
}

export function Table({ books, longest, order, onSort, openKey, onToggle, detailsOf }: TableProps) {
  const toggle = (column: Order['column']) => {
    const reverse = column === order.column && order.direction === 'ascending';
    onSort({ column, direction: reverse ? 'descending' : 'ascending' });
  };
  const scroller = useRef<HTMLDivElement>(null);
  const first = books[0] && keyOf(books[0]);
  // Another page, order or filter is shown from its top.
  useEffect(() => {
    if (first) {
      scroller.current?.scrollTo({ top: 0 });
    }
  }, [first]);
  return (
    <div className="scroller" ref={scroller}>
      <table>
        <thead>
          <tr>
            {columns.map(([column, label]) => (
              <th
                key={column}
                scope="col"
                className={column}
                aria-sort={column === order.column ? order.direction : undefined}
              >
                <button type="button" onClick={() => toggle(column)}>
                  {label}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {books.map((book) => (
            <Fragment key={keyOf(book)}>
              <Row
                book={book}
                longest={longest}
                isOpen={keyOf(book) === openKey}
                onToggle={() => onToggle(book)}
              />
              {keyOf(book) === openKey && (
                <tr className="details">
                  <td colSpan={columns.length}>{detailsOf(book)}</td>
                </tr>
              )}
            </Fragment>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Row({
  book,
  longest,
  isOpen,
  onToggle,
}: {
  book: Book;
  longest: number;
  isOpen: boolean;
  onToggle: () => void;
}) {
  return (
    <tr className="book">
      <th scope="row">
        <button type="button" className="cell" aria-expanded={isOpen} onClick={onToggle}>
          <Cover book={book} />
          {book.title}
        </button>
      </th>
      <td className="author">{book.author ?? <i>Unknown</i>}</td>
      <td className="files">{book.files}</td>
      <td className="length">
        <div className="cell">
          <span className="bar" style={{ '--share': book.seconds / (longest || 1) } as CSSProperties} />
          <span>{duration(book.seconds)}</span>
        </div>
      </td>
    </tr>
  );
}

/** An author's books share a colour, as a series does on a shelf. */
function Cover({ book: { title, author = title } }: { book: Book }) {
  const hue = [...author].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 7);
  const [initial] = title.replace(/^(The|An?) /, '').toUpperCase();
  return (
    <span
      className="cover"
      aria-hidden="true"
      data-initial={initial}
      style={{ '--hue': hue } as CSSProperties}
    />
  );
}
