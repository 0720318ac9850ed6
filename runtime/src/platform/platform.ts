// What the portable layers ask of the JavaScript runtime that they are in. These defaults use only
// web-standard APIs. node/platform.ts replaces them with Node's, which are faster or know more.

export type Encoding = 'base64' | 'base64url' | 'hex';

export interface Platform {
  /** A value for a log: an error with its stack in the source. */
  describe(value: unknown): string;
  /** A value on one line, without what is nested in it. */
  summarize(value: unknown): string;
  /** What to do about an error whose own message does not say. */
  adviceFor?(thrown: unknown): string | undefined;
  /** Writes a line for the operator. */
  warn(line: string): void;
  /** Called for each fault, however it is reported, and for each throw that `mapError` handles. */
  onFault?(routeId: string, description: string): void;
  variable(name: string): string | undefined;

  /** Runs work once the promises that are ready have run. */
  soon(work: () => void): void;
  /** Resolves in the next turn of the event loop. */
  turn(): Promise<void>;
  /** Says that a signal with many listeners is no leak. */
  allowListeners(signal: AbortSignal): void;

  /** In UTF-8. */
  byteLength(text: string): number;
  encode(bytes: Uint8Array, encoding: Encoding): string;
  sha256(text: string): Uint8Array | Promise<Uint8Array>;
  randomUUID(): string;

  /** What divides the names in a path. */
  readonly separator: string;
  isAbsolute(path: string): boolean;
  pathOf(fileUrl: string): string;
  /** The top of the git worktree that holds a directory. Outside git, it is the directory itself. */
  worktreeOf(directory: string): string;
}

export let platform: Platform = {
  describe: (value) => (value instanceof Error && value.stack) || platform.summarize(value),
  summarize(value) {
    try {
      return JSON.stringify(value) ?? String(value);
    } catch {
      return Object.prototype.toString.call(value);
    }
  },
  warn: (line) => console.error(line),
  variable: () => undefined,
  soon: (work) => queueMicrotask(work),
  turn: () => new Promise((resolve) => setTimeout(resolve)),
  allowListeners() {},
  byteLength: (text) => new TextEncoder().encode(text).length,
  encode(bytes, encoding) {
    if (encoding === 'hex') {
      return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
    }
    const text = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    return encoding === 'base64' ? text : text.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  },
  sha256: async (text) =>
    new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))),
  randomUUID: () => crypto.randomUUID(),
  separator: '/',
  isAbsolute: (path) => path.startsWith('/'),
  pathOf: (fileUrl) => decodeURIComponent(new URL(fileUrl).pathname),
  worktreeOf: (directory) => directory,
};

/** An adapter calls this before the first request. */
export function setPlatform(adapter: Platform): void {
  platform = adapter;
}
