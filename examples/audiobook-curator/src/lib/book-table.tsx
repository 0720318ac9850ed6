import { Agent } from '@agent-bundle/runtime';
import { type Book, clock } from './books';

/** Tags come from other people's files, so none may break out of its cell. */
function cell(text: string): string {
  return text.replace(/[\\|]/g, '\\$&').replace(/\s+/g, ' ');
}

export function BookTable({ books }: { books: Book[] }) {
  const rows = books.map(
    ({ title, author = '', files, seconds }) =>
      `| ${cell(title)} | ${cell(author)} | ${files} | ${clock(seconds)} |`,
  );
  return (
    <Agent.Markdown>
      {['| Title | Author | Files | Length |', '|---|---|---|---|', ...rows].join('\n')}
    </Agent.Markdown>
  );
}
