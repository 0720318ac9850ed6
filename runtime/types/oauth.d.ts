// OAuth for a server's `auth.ts`. It needs the package jose.

declare module 'agent-bundle/oauth' {
  /** These may come from `process.env`. If `issuer` or `audience` is undefined, the server does not start. */
  export interface OAuthOptions {
    /** The authorization server, exactly as its tokens name it in `iss`. */
    readonly issuer: string | undefined;
    /** What a token's `aud` must hold: the server's public URL, such as `https://mcp.example.com/mcp`. */
    readonly audience: string | undefined;
    /** The server's public URL, for an issuer whose `audience` is something else. */
    readonly resource?: string;
    /** What a client asks for when it first logs in. By default, all that the server's routes name. */
    readonly scopes?: readonly string[];
    /** Where the issuer's keys are. By default, its metadata tells. */
    readonly jwksUri?: string;
  }

  export type OAuthActor = {
    /** The token's `sub`, or else its client. */
    readonly id: string;
    /** From the claim `scope` or `scp`. */
    readonly scopes: readonly string[];
    /** From the claim `client_id` or `azp`. */
    readonly clientId?: string;
    readonly claims: Readonly<Record<string, unknown>>;
  };

  /** The default export of `auth.ts`. It admits the holders of the issuer's JWTs, and tells others how to log in. */
  export function oauth(options: OAuthOptions): (request: Request) => Promise<OAuthActor | Response>;
}
