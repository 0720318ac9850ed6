// A real PostgreSQL on loopback, with data of its own. `tools/provide postgres` installs it.

import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { repository } from './build.ts';
import { Output } from './process.ts';

const program = [join(repository, '.cache/bin'), ...(process.env.PATH ?? '').split(delimiter)]
  .map((directory) => join(directory, 'postgres'))
  .find((file) => existsSync(file));

/** For a suite's `skip` option. In CI the suite runs anyway, and fails. */
export const withoutPostgres = !program && process.env.CI !== 'true' && 'postgres is not on PATH';

/** No output of a server under test may hold it. */
export const password = 'hunter2-s3cret';

/** PostgreSQL will not run as root. */
const nobody = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export interface Postgres {
  /** The address of the database `postgres`. */
  readonly url: string;
  /** Makes an empty database, and gives its address. */
  database(): Promise<string>;
  /** `crash` stops it with no checkpoint, so that it starts by recovery. */
  stop(how?: 'fast' | 'crash'): Promise<void>;
  /** On the same port, with the same data. */
  start(): Promise<void>;
  restart(how?: 'fast' | 'crash'): Promise<void>;
  close(): Promise<void>;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Runs one statement on a connection of its own. */
export async function sql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text, values).finally(() => client.end())).rows;
}

export async function startPostgres(): Promise<Postgres> {
  const bin = dirname(realpathSync(program ?? 'postgres'));
  const home = mkdtempSync(join(tmpdir(), 'routec-postgres-'));
  const options = { cwd: home, env: {}, ...nobody };
  let child: ChildProcess | undefined;
  process.on('exit', () => {
    child?.kill('SIGQUIT');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });
  writeFileSync(join(home, 'password'), password, { mode: 0o644 });
  if (nobody) {
    chownSync(home, nobody.uid, nobody.gid);
  }
  const flags = '-D data -U routec --pwfile=password -A scram-sha-256 -E UTF8 --no-locale --no-sync';
  await promisify(execFile)(join(bin, 'initdb'), flags.split(' '), options);
  const port = await freePort();
  const urlOf = (name: string) => `postgres://routec:${password}@127.0.0.1:${port}/${name}`;
  // Without fsync a commit survives the server's crash, which is all that a test can cause.
  const settings = ['listen_addresses=127.0.0.1', `port=${port}`, 'unix_socket_directories=', 'fsync=off'];

  const start = async () => {
    const args = ['-D', 'data', ...settings.flatMap((setting) => ['-c', setting])];
    const started = spawn(join(bin, 'postgres'), args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    child = started;
    await new Output(started.stderr).shows(/ready to accept connections/);
  };
  const stop = async (how = 'fast') => {
    if (child?.kill(how === 'fast' ? 'SIGINT' : 'SIGQUIT')) {
      await once(child, 'close');
    }
    child = undefined;
  };
  let databases = 0;
  await start();
  return {
    url: urlOf('postgres'),
    async database() {
      const name = `test_${++databases}`;
      await sql(urlOf('postgres'), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
    start,
    stop,
    restart: (how) => stop(how).then(start),
    close: () => stop('crash'),
  };
}
