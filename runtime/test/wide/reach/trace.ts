// Runs an artifact under strace, and says what it did in the terms of reach.

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../support/build.ts';

/** Each access, such as `write` or `env HOME`, with a line that shows it. */
export type Accesses = Map<string, string>;

/** What Node reads for itself: its libraries, certificates, the name service and the time zone. */
const system =
  /^\/(proc|sys|dev|lib|lib64|usr\/(lib|share|local\/(lib|ssl))|etc\/(ld\.so|ssl|localtime|hosts|(svc|netsvc|host|nsswitch|resolv|gai)\.conf))|^\/(usr|etc)$|\/bin\/node$|openssl\.cnf$/;

/** Loading code is no reading of files: a module, or a folder or a manifest on the way to one. */
const code =
  /(\.[cm]?js|\.node|\.node_(modules|libraries)|\/package\.json|\/tables\/.*\.json|\/node_modules(\/[^.]*|\/[^/]+\.json)?)$/;

function accessOf(call: string, line: string, isOwn: (path: string) => boolean): string | undefined {
  if (/^(connect|bind|sendto)$/.test(call)) return /AF_INET/.test(line) ? 'network' : undefined;
  const path = /"([^"]*)"/.exec(line)?.[1];
  if (!path || isOwn(path)) return undefined;
  if (/^open/.test(call) && path.endsWith('.node') && !line.includes('ENOENT')) return 'native';
  const writes = /^(mkdir|rename|unlink|rmdir|link|symlink|f?chmod|f?chown|truncate|utime|creat)/;
  if (writes.test(call) || /O_WRONLY|O_RDWR|O_CREAT/.test(line)) {
    return path.startsWith('/dev/') ? undefined : 'write';
  }
  return system.test(path) || code.test(path) ? undefined : 'read';
}

/** One traced run. Start `node` from its `env.PATH`, and ask `accesses` when the process has ended. */
export class Trace {
  readonly #directory = scratch();
  readonly env: Record<string, string>;
  readonly #dist: string;

  constructor(dist: string, env: Record<string, string> = {}) {
    const at = (name: string) => join(this.#directory, name);
    const wrapper = `#!/bin/sh
PATH=$REAL_PATH exec strace -f --seccomp-bpf -qq -s 0 -o "$TRACE_LOG" \\
  -e signal=none -e trace=%file,connect,bind,sendto "$(PATH=$REAL_PATH command -v node)" --require "$WATCH" "$@"
`;
    writeFileSync(at('node'), wrapper, { mode: 0o755 });
    this.#dist = dist;
    this.env = {
      PATH: this.#directory,
      REAL_PATH: process.env.PATH ?? '',
      TRACE_LOG: at('calls'),
      WATCH_LOG: at('watched'),
      WATCH: join(import.meta.dirname, 'watch.cjs'),
      HOME: scratch(),
      ROUTEC_STATE_DIR: at('state'),
      // With io_uring, file operations would make no system calls of their own.
      UV_USE_IO_URING: '0',
      NODE_DISABLE_COMPILE_CACHE: '1',
      ...env,
    };
  }

  /** The log of the watcher, the runtime's state and sockets, and the folders that a path is resolved through. */
  #isOwn = (path: string) =>
    path.startsWith(this.#directory) ||
    /\/routec-\d+(\/|$)/.test(path) ||
    [this.env.WATCH, `${this.#dist}/`].some((file) => `${file}/`.startsWith(`${path}/`.replace('//', '/'))) ||
    (path.startsWith(this.#dist) && !/\.\w+$/.test(path));

  /** Every call, with paths that differ from run to run made alike. */
  #calls(): [access: string, evidence: string][] {
    const [, ...lines] = readFileSync(this.env.TRACE_LOG as string, 'utf8').split('\n');
    // What another program does is covered by `process`.
    const others = new Set(
      lines.filter((line) => /^\d+ +execve/.test(line)).map((line) => line.split(' ')[0]),
    );
    return lines.flatMap((line): [string, string][] => {
      const [, id, call = ''] = /^(\d+) +(\w+)\(/.exec(line) ?? [];
      const access =
        call === 'execve' ? 'process' : others.has(id) ? undefined : accessOf(call, line, this.#isOwn);
      const evidence = `${call} ${/"[^"]*"/.exec(line)?.[0] ?? ''}`.replace(this.env.HOME as string, '~');
      return access ? [[access, evidence]] : [];
    });
  }

  /** All that was seen, a line each. */
  seen(): [access: string, evidence: string][] {
    const log = this.env.WATCH_LOG as string;
    const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
    const modules = lines.filter((line) => line.startsWith('/'));
    const watched = lines.filter((line) => !line.startsWith('/'));
    return [
      ...this.#calls().filter(([, evidence]) => !modules.some((file) => evidence.includes(`"${file}"`))),
      ...watched.map((access): [string, string] => [access, access]),
    ];
  }

  /** What was done, but for what the runtime also did for a route of the same kind that only computes. */
  accesses(control: Trace): Accesses {
    // The runtime reads this variable to find the state, which the control has none of.
    const runtime = new Set(['env ROUTEC_STORE', ...control.seen().map(([, evidence]) => evidence)]);
    return new Map(this.seen().filter(([, evidence]) => !runtime.has(evidence)));
  }
}
