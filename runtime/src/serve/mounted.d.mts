/** Who is calling. Routes, `when` and middleware get this very object as `actor`. */
export interface Actor {
  /** Tells one caller from another, and is not empty. */
  readonly id: string;
  /** What `config.scopes` is checked against. */
  readonly scopes?: readonly string[];
}

export interface FetchOptions {
  /** A caller whom your server has admitted. Without one, `auth.ts` and `ROUTEC_HTTP_TOKEN` decide. */
  // biome-ignore lint/suspicious/noExplicitAny: with `unknown`, a value of your own interface would not fit.
  readonly actor?: (Actor & { readonly [claim: string]: any }) | null | undefined;
}

/** Answers one HTTP request. The first call starts the server, and rejects if it cannot. */
export function fetch(request: Request, options?: FetchOptions & object): Promise<Response>;

/** Lets the calls in flight finish, ends the streams and disposes of the providers. Later requests get 503. */
export function close(): Promise<void>;
