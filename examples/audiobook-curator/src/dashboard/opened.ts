import { callTool } from 'agent-bundle/app';
import { useState } from 'react';
import { keyOf } from '../lib/book-key';
import type { Book } from '../lib/books';
import type { AudioFile } from '../lib/sources';

/** The one book that is open. It has neither files nor a problem while it is being read. */
export interface Opened {
  key: string;
  files?: AudioFile[];
  problem?: string;
}

export function useOpened(root: string) {
  const [opened, setOpened] = useState<Opened>();

  /** Opens a book, or reads the open one again. It gives the problem, if there is one. */
  async function open({ folder, title, author }: Book): Promise<string | undefined> {
    const key = keyOf({ folder, title, author });
    setOpened((old) => (old?.key === key ? old : { key }));
    const read: Omit<Opened, 'key'> = await callTool('tool:curator/contents', {
      root,
      folder,
      title,
      author,
    }).catch((error: Error) => ({ problem: error.message }));
    // The user may have opened another book since.
    setOpened((old) => (old?.key === key ? { key, ...read } : old));
    return read.problem;
  }

  return { opened, open, close: () => setOpened(undefined) };
}
