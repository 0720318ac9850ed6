// Checks an access token, and makes an actor of its claims.

import { OAuthError, OAuthErrorCode } from '@modelcontextprotocol/server';
import type { OAuthActor } from 'agent-bundle/oauth';
import { errors, type JWTPayload, type JWTVerifyGetKey, type JWTVerifyOptions, jwtVerify } from 'jose';
import { grantedTo } from '../../request/granted.ts';
import type { Settings } from './options.ts';

/** Only signatures by a private key: never `none`, nor a shared secret. */
const algorithms = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

/** In seconds, for an issuer whose clock is ahead. The SDK checks the expiry again, with none. */
const clockTolerance = 30;

export async function actorOfToken(
  token: string,
  keys: JWTVerifyGetKey,
  { issuer, audience }: Settings,
): Promise<OAuthActor> {
  // Clients send the URL as they print it, which gives a bare origin a slash.
  const bare = audience.replace(/\/$/, '');
  const options = {
    issuer,
    audience: [bare, `${bare}/`],
    algorithms,
    clockTolerance,
    requiredClaims: ['exp'],
  };
  const claims = await verify(token, keys, options).catch((error) => {
    throw error instanceof errors.JOSEError ? invalid(error.message) : error;
  });
  if (claims.cnf !== undefined) {
    throw invalid('The token is bound to a key, and only bearer tokens are taken');
  }
  const clientId = [claims.client_id, claims.azp].find(isName);
  const id = claims.sub ?? clientId;
  if (!isName(id)) {
    throw invalid('The token has no subject');
  }
  return { id, scopes: grantedTo({ id, scopes: claims.scope ?? claims.scp }), clientId, claims };
}

/** During a rotation, a token that names no key may fit several. */
async function verify(token: string, keys: JWTVerifyGetKey, options: JWTVerifyOptions): Promise<JWTPayload> {
  try {
    return (await jwtVerify(token, keys, options)).payload;
  } catch (error) {
    if (!(error instanceof errors.JWKSMultipleMatchingKeys)) {
      throw error;
    }
    for await (const key of error) {
      try {
        return (await jwtVerify(token, key, options)).payload;
      } catch (failure) {
        if (!(failure instanceof errors.JWSSignatureVerificationFailed)) {
          throw failure;
        }
      }
    }
    throw new errors.JWSSignatureVerificationFailed();
  }
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

/** OAuth's descriptions hold no double quotes. */
function invalid(problem: string): OAuthError {
  return new OAuthError(OAuthErrorCode.InvalidToken, problem.replaceAll('"', "'"));
}
