// The store of the `workspace-durable` lifetime.
//
// It keeps SQLite's rollback journal. Unlike a write-ahead log, that needs no space to read from a full disk,
// and leaves nothing for a short-lived hook to checkpoint.

import { closeSync, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, RequestError } from '../../error/error.ts';
import { memoryRows } from '../../state/memory.ts';
import type { Store, Writer } from '../../state/store.ts';
import { applicationId, Damage, layout, layoutVersion, rowsOf } from './layout.ts';

interface Connection {
  readonly database: DatabaseSync;
  readonly rows: Writer;
  readonly inode: number;
  checked: boolean;
}

type Mode = 'read' | 'write';

const longestWaitMs = 30_000;
const mostConnections = 16;
const sqliteCodes = { busy: 5, corrupt: 11, full: 13, notADatabase: 26 };

/** By file, least recently used first. No transaction spans an await, so any of them may be closed. */
const connections = new Map<string, Connection>();

/** `signal` ends a wait for another process's lock. */
export function sqliteStore(file: string, signal?: AbortSignal): Store {
  const run = async <T>(mode: Mode, work: (writer: Writer) => T): Promise<T> => {
    const deadline = performance.now() + longestWaitMs;
    for (;;) {
      try {
        return transact(file, mode, work);
      } catch (error) {
        if (sqliteCode(error) !== sqliteCodes.busy || performance.now() > deadline) {
          throw explain(file, error);
        }
      }
      // SQLite's own waiting would stop every other request of this process.
      await sleep(1 + Math.random() * 10);
      signal?.throwIfAborted();
    }
  };
  return {
    read: (_needs, work) => run('read', work),
    write: (_needs, work) => run('write', work),
    exists: () => existsSync(file),
  };
}

function transact<T>(file: string, mode: Mode, work: (writer: Writer) => T): T {
  const connection = connect(file, mode);
  if (!connection) {
    return work(memoryRows());
  }
  const { database, rows } = connection;
  try {
    database.exec(mode === 'write' ? 'BEGIN EXCLUSIVE' : 'BEGIN');
    const isBlank = inspect(file, connection) === 'blank';
    if (isBlank && mode === 'write') {
      database.exec(layout);
    }
    const result = work(isBlank && mode === 'read' ? memoryRows() : rows);
    database.exec('COMMIT');
    return result;
  } catch (error) {
    try {
      database.exec('ROLLBACK');
    } catch {
      // None was open: it never began, or SQLite has rolled it back.
    }
    if (isAboutFile(error)) {
      // SQLite would go on trusting its cache of a file that the user is about to restore.
      disconnect(file);
    }
    throw error;
  }
}

function isAboutFile(error: unknown): boolean {
  return error instanceof RequestError
    ? error.code === 'state-too-new'
    : sqliteCode(error) !== sqliteCodes.busy;
}

function disconnect(file: string): void {
  connections.get(file)?.database.close();
  connections.delete(file);
}

/** Reading what is not there gives no connection, and creates nothing. */
function connect(file: string, mode: Mode): Connection | undefined {
  const { DatabaseSync } = loadSqlite();
  const inode = statSync(file, { throwIfNoEntry: false })?.ino;
  const known = connections.get(file);
  if (known && known.inode === inode) {
    connections.delete(file);
    connections.set(file, known);
    return known;
  }
  // The user removed or replaced the file.
  disconnect(file);
  if (inode === undefined) {
    if (mode === 'read') {
      return undefined;
    }
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, 'a', 0o600));
  }
  const database = new DatabaseSync(file);
  try {
    // The short `busy_timeout` gives readers time to finish while a writer holds its pending lock.
    database.exec('PRAGMA busy_timeout = 5; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON');
  } catch (error) {
    database.close();
    throw error;
  }
  const connection = { database, rows: rowsOf(database), inode: statSync(file).ino, checked: false };
  connections.set(file, connection);
  [...connections.keys()].slice(0, -mostConnections).forEach(disconnect);
  return connection;
}

function loadSqlite(): typeof import('node:sqlite') {
  const { emitWarning } = process;
  // Node 22 announces that the module is experimental, which a host would show at every hook.
  process.emitWarning = () => {};
  const sqlite = process.getBuiltinModule?.('node:sqlite');
  process.emitWarning = emitWarning;
  if (!sqlite) {
    throw new RequestError(
      'state-unavailable',
      `Durable state needs Node 22.13 or later, for node:sqlite. This is Node ${process.versions.node}.`,
    );
  }
  return sqlite;
}

/** Runs in every transaction, since a newer release may upgrade the file while this process lives. */
function inspect(file: string, connection: Connection): 'blank' | 'ours' {
  const pragma = (name: string) =>
    Object.values(connection.database.prepare(`PRAGMA ${name}`).get() ?? {})[0];
  const version = pragma('user_version') as number;
  if (version > layoutVersion) {
    throw new RequestError(
      'state-too-new',
      `${file} was written by a newer release (format ${version}; this one reads ${layoutVersion}). Upgrade the plugin. The file was left as it is.`,
    );
  }
  if (version === 0 && pragma('schema_version') === 0) {
    return 'blank';
  }
  if (version !== layoutVersion || pragma('application_id') !== applicationId) {
    throw new Damage("it is another program's database");
  }
  const verdict = connection.checked ? 'ok' : String(pragma('quick_check(1)'));
  if (verdict !== 'ok') {
    throw new Damage(verdict.split('\n').at(-1));
  }
  connection.checked = true;
  return 'ours';
}

function sqliteCode(error: unknown): number {
  return ((error as { errcode?: number }).errcode ?? 0) & 0xff;
}

function explain(file: string, error: unknown): unknown {
  if (error instanceof RequestError) {
    return error;
  }
  const code = sqliteCode(error);
  const problem = messageOf(error);
  if (error instanceof Damage || code === sqliteCodes.corrupt || code === sqliteCodes.notADatabase) {
    return new RequestError(
      'state-corrupt',
      `${file} is corrupt: ${problem}. It was left as it is. Restore it, or move it away to start again.`,
    );
  }
  if (code === sqliteCodes.busy) {
    return new RequestError(
      'state-busy',
      `Another process has kept ${file} locked for ${longestWaitMs / 1000} s.`,
    );
  }
  if (code === sqliteCodes.full || (error as NodeJS.ErrnoException).code === 'ENOSPC') {
    return new RequestError('state-unavailable', `The disk that holds ${file} is full. Nothing was changed.`);
  }
  return new RequestError(
    'state-unavailable',
    `Cannot use ${file}: ${problem}. ROUTEC_STATE_DIR chooses another directory.`,
  );
}
