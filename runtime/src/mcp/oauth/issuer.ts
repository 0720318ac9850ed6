// What is fetched from the issuer: its metadata and its keys.

import type { OAuthMetadata } from '@modelcontextprotocol/server';
import { createRemoteJWKSet, customFetch, errors, type JWTVerifyGetKey } from 'jose';
import { messageOf } from '../../error/error.ts';
import { isSecure, type Settings } from './options.ts';

/** No token can be checked, through no fault of the caller's. */
export class IssuerError extends Error {}

const timeoutMs = 5000;
/** Anyone can send a token with an unknown key. However many do, the issuer is asked once in this time. */
const pauseMs = 1000;
/** How long a key that the issuer has withdrawn may still be trusted. */
const keysLastMs = 10 * 60 * 1000;

export interface Issuer {
  metadata(): Promise<OAuthMetadata>;
  readonly keys: JWTVerifyGetKey;
}

export function issuerOf({ issuer, jwksUri }: Settings): Issuer {
  const metadata = paced(() => discover(issuer));
  // The keys' address is looked up each time, so it may move while the server runs.
  const keySet = paced(async () => {
    const url = jwksUri ?? (await metadata()).jwks_uri;
    if (!isSecure(url)) {
      throw new IssuerError(`its metadata has no https jwks_uri, but ${JSON.stringify(url)}`);
    }
    return (await getJson(url)) ?? Promise.reject(new IssuerError(`it has no keys at ${url}`));
  });
  const remote = createRemoteJWKSet(new URL(issuer), {
    cooldownDuration: pauseMs,
    cacheMaxAge: keysLastMs,
    [customFetch]: async () => Response.json(await keySet()),
  });
  return {
    metadata,
    keys: (header, token) =>
      remote(header, token).catch((error) => {
        throw error instanceof errors.JWKSInvalid ? new IssuerError('its keys are no valid JWKS') : error;
      }),
  };
}

/**
 * Limits how often `attempt` runs. All calls get the same promise, whether it resolves or rejects, until
 * `pauseMs` after it settles.
 */
function paced<Value>(attempt: () => Promise<Value>): () => Promise<Value> {
  let last: Promise<Value>;
  let until = 0;
  return () => {
    if (performance.now() >= until) {
      until = Number.POSITIVE_INFINITY;
      last = attempt().finally(() => {
        until = performance.now() + pauseMs;
      });
    }
    return last;
  };
}

/** Tries the addresses of RFC 8414 and OpenID Connect, in the order that MCP gives for clients. */
async function discover(issuer: string): Promise<OAuthMetadata> {
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  const urls = new Set([
    `${origin}/.well-known/oauth-authorization-server${path}`,
    `${origin}/.well-known/openid-configuration${path}`,
    `${origin}${path}/.well-known/openid-configuration`,
  ]);
  let problem = `it has no metadata at ${[...urls].join(' or ')}`;
  let keyless: OAuthMetadata | undefined;
  for (const url of urls) {
    const found = (await getJson(url)) as OAuthMetadata | undefined;
    if (found?.issuer === issuer && found.jwks_uri) {
      return found;
    }
    if (found?.issuer === issuer) {
      keyless = found;
    } else if (found?.issuer) {
      problem = `it calls itself ${JSON.stringify(found.issuer)}, and \`issuer\` must be exactly that`;
    }
  }
  return keyless ?? Promise.reject(new IssuerError(problem));
}

/** Gives nothing where there is no such document. A redirect is not followed, as it could leave https. */
async function getJson(url: string): Promise<unknown> {
  try {
    const signal = AbortSignal.timeout(timeoutMs);
    const response = await fetch(url, {
      signal,
      redirect: 'manual',
      headers: { accept: 'application/json' },
    });
    if (response.ok) {
      return await response.json();
    }
    await response.body?.cancel();
    if (response.status >= 500 || response.status === 429) {
      throw new Error(`status ${response.status}`);
    }
  } catch (error) {
    // Some issuers answer every unknown path with a page.
    if (!(error instanceof SyntaxError)) {
      throw new IssuerError(`${url}: ${messageOf((error as Error).cause ?? error)}`);
    }
  }
  return undefined;
}
