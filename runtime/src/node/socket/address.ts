// Where the shared runtime of one installed build listens, and who may be there.

import { lstatSync } from 'node:fs';
import type { Artifact } from '../../artifact/artifact.ts';

/** One build for one host, in one place. */
export type Installed = Pick<Artifact, 'table' | 'root'>;

export interface Address {
  directory: string;
  socket: string;
  /** Sent with every message. A client and a server talk only when theirs are equal. */
  identity: string;
}

/**
 * The directory is fixed, not taken from the environment: a host may give its servers and its hooks different
 * ones, and a socket's path can have only about 100 bytes.
 */
export function addressOf({ table, root }: Installed): Address {
  const directory = `/tmp/routec-${process.getuid?.()}`;
  return {
    directory,
    socket: `${directory}/${table.build}-${shortHash(root)}.sock`,
    identity: `${table.build} ${table.host} ${root}`,
  };
}

/** Whether the directory is the user's own, and closed to everyone else. */
export function isPrivate(directory: string): boolean {
  const found = lstatSync(directory, { throwIfNoEntry: false });
  return found?.isDirectory() === true && found.uid === process.getuid?.() && (found.mode & 0o077) === 0;
}

/**
 * FNV-1a, because node:crypto is slow to load. A collision is harmless, as each message carries the full
 * identity.
 */
function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of Buffer.from(text)) {
    hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(16);
}
