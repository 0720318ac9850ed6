// What the gate and `oauth()` tell each other. It is kept by the request that `auth.ts` is given, so it also
// passes through a function of the project's that wraps `oauth()`.

export interface Protection {
  /** All the scopes that the server's routes name. */
  readonly scopes: readonly string[];
  /** Set by `oauth()`: where a client that is refused learns how to log in. */
  metadataUrl?: string;
}

export const protections = new WeakMap<Request, Protection>();

/** The functions that `oauth()` made. They need the Authorization header to themselves. */
export const oauthGates = new WeakSet<object>();
