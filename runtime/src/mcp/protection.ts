// Data that the server's gate and `oauth()` pass to each other. It is keyed by the Request that `auth.ts`
// gets, so it also works when the project wraps `oauth()` in a function of its own.

export interface Protection {
  /** All the scopes that the server's routes name. */
  readonly scopes: readonly string[];
  /** Set by `oauth()`: where a client that is refused learns how to log in. */
  metadataUrl?: string;
}

export const protections = new WeakMap<Request, Protection>();

/** The functions that `oauth()` made. They need the Authorization header to themselves. */
export const oauthGates = new WeakSet<object>();
