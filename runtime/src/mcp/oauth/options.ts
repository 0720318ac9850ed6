// The options of `oauth()`. They often come from the environment, so they are checked when the server starts.

import type { OAuthOptions } from 'agent-bundle/oauth';

export interface Settings extends Omit<OAuthOptions, 'resource'> {
  readonly issuer: string;
  readonly audience: string;
  readonly resource: URL;
}

const scopeToken = /^[!#-[\]-~]+$/;

export function settingsOf(options: OAuthOptions): Settings {
  const { issuer, audience, jwksUri, scopes } = options ?? ({} as OAuthOptions);
  if (!isSecure(issuer) || /[?#\s]/.test(issuer)) {
    throw wrong('issuer', 'an https URL with no query (or http on loopback)', issuer);
  }
  if (typeof audience !== 'string' || !/^\S+$/.test(audience)) {
    throw wrong('audience', "the server's public URL, such as 'https://mcp.example.com/mcp'", audience);
  }
  const resource = options.resource ?? audience;
  if (!/^https?:\/\/[^#]+$/.test(resource) || !URL.canParse(resource)) {
    throw wrong('resource', "the server's public URL, where `audience` is not", options.resource);
  }
  if (jwksUri !== undefined && !isSecure(jwksUri)) {
    throw wrong('jwksUri', 'an https URL (or http on loopback)', jwksUri);
  }
  if (scopes !== undefined && !(Array.isArray(scopes) && scopes.every((scope) => scopeToken.test(scope)))) {
    throw wrong('scopes', 'a list of scopes, with no spaces or quotes in them', scopes);
  }
  return { issuer, audience, jwksUri, scopes, resource: new URL(resource) };
}

/** Whoever can change the keys on their way can make any token. */
export function isSecure(url: unknown): url is string {
  if (typeof url !== 'string' || !URL.canParse(url)) {
    return false;
  }
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1'].includes(hostname));
}

function wrong(option: string, want: string, given: unknown): TypeError {
  return new TypeError(`oauth() needs \`${option}\` to be ${want}, and got ${JSON.stringify(given)}`);
}
