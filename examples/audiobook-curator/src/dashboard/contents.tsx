import { callTool, useAgentComponent } from 'agent-bundle/app';
import { useState } from 'react';
import type { Book } from '../lib/books';
import type { AudioFile } from '../lib/sources';
import { openBook } from './contract';
import { duration } from './query';

interface ContentsProps {
  root: string;
  book: Book;
  files: AudioFile[];
  onClose: () => void;
  /** Reads the library again. */
  onChanged: () => Promise<unknown>;
}

const isM4b = (path: string) => path.toLowerCase().endsWith('.m4b');

/** The files of the open book, each with its chapters. */
export function Contents({ root, book, files, onClose, onChanged }: ContentsProps) {
  const [status, setStatus] = useState<{ text: string; busy?: boolean; failed?: boolean }>();
  const inBook = (path: string) => (book.folder === '.' ? path : path.slice(book.folder.length + 1));

  async function convert({ path }: { path: string }) {
    setStatus({ text: `Converting ${inBook(path)}…`, busy: true });
    try {
      const written = await callTool('tool:curator/convert', { source: `${root}/${path}`, format: 'm4b' });
      await onChanged();
      setStatus({ text: `Wrote an M4B copy of ${inBook(path)}.` });
      return written;
    } catch (error) {
      setStatus({ text: (error as Error).message, failed: true });
      throw error;
    }
  }

  useAgentComponent(openBook, {
    observations: {
      read: {
        read: () => ({
          title: book.title,
          files: files.map(({ path, title, seconds, chapters }) => ({ path, title, seconds, chapters })),
        }),
      },
    },
    actions: {
      close: { execute: onClose },
      convert: {
        precondition({ path }) {
          if (status?.busy) {
            return 'Another file is being converted.';
          }
          if (!files.some((file) => file.path === path)) {
            return `The open book has no file ${path}.`;
          }
          return !isM4b(path) || 'It is an M4B file already.';
        },
        execute: convert,
      },
    },
  });

  return (
    <section className="contents" aria-label={`Files of ${book.title}`}>
      <p className="folder">{book.folder}</p>
      <ul>
        {files.map(({ path, title, seconds, chapters }) => (
          <li key={path}>
            <div className="file">
              <b>{title ?? inBook(path)}</b>
              <span className="name">{title && inBook(path)}</span>
              {!isM4b(path) && (
                <ConvertButton
                  name={inBook(path)}
                  busy={status?.busy === true}
                  onConfirm={() => convert({ path }).catch(() => {})} // The status shows the failure.
                />
              )}
              <span className="time">{duration(seconds)}</span>
            </div>
            {chapters && (
              <ol aria-label="Chapters">
                {chapters.map((chapter) => (
                  <li key={`${chapter.start} ${chapter.title}`}>
                    {chapter.title} <span className="time">at {duration(chapter.start)}</span>
                  </li>
                ))}
              </ol>
            )}
          </li>
        ))}
      </ul>
      {status && <p role={status.failed ? 'alert' : 'status'}>{status.text}</p>}
    </section>
  );
}

/** routec asks the user before the model's action runs. This asks before the user's own does. */
function ConvertButton({ name, busy, onConfirm }: { name: string; busy: boolean; onConfirm: () => void }) {
  const [asking, setAsking] = useState(false);
  const confirm = () => {
    setAsking(false);
    onConfirm();
  };
  return (
    <>
      {asking && 'Write an M4B copy beside it?'}
      <button
        type="button"
        aria-label={asking ? undefined : `Convert ${name}`}
        aria-disabled={busy}
        onClick={() => busy || setAsking(!asking)}
      >
        {asking ? 'Cancel' : 'Convert…'}
      </button>
      {asking && (
        <button type="button" className="primary" aria-disabled={busy} onClick={() => busy || confirm()}>
          Write the copy
        </button>
      )}
    </>
  );
}
