// An `auth.ts` for OAuth 2.1. The server is a protected resource: it checks the tokens that an issuer gave.

import {
  bearerAuthChallengeResponse,
  getOAuthProtectedResourceMetadataUrl,
  OAuthError,
  type OAuthMetadata,
  oauthMetadataResponse,
  verifyBearerToken,
} from '@modelcontextprotocol/server';
import type * as Public from 'agent-bundle/oauth';
import { platform } from '../../platform/platform.ts';
import { oauthGates, protections } from '../protection.ts';
import { type Issuer, IssuerError, issuerOf } from './issuer.ts';
import { type Settings, settingsOf } from './options.ts';
import { actorOfToken } from './token.ts';

export const oauth: typeof Public.oauth = (options) => {
  const settings = settingsOf(options);
  const issuer = issuerOf(settings);
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(settings.resource);
  let reported: IssuerError | undefined;
  const authenticate = async (request: Request) => {
    const protection = protections.get(request) ?? { scopes: [] };
    protection.metadataUrl = resourceMetadataUrl;
    const scopes = [...(settings.scopes ?? protection.scopes)];
    try {
      return new URL(request.url).pathname.startsWith('/.well-known/')
        ? await wellKnown(request, settings, issuer, scopes)
        : await admit(request, settings, issuer);
    } catch (error) {
      if (error instanceof OAuthError) {
        return bearerAuthChallengeResponse(error, { requiredScopes: scopes, resourceMetadataUrl });
      }
      if (!(error instanceof IssuerError)) {
        throw error;
      }
      // The requests that shared one attempt share its error, and one line in the log.
      if (error !== reported) {
        reported = error;
        platform.warn(`oauth: cannot use the issuer ${settings.issuer}: ${error.message}`);
      }
      return unavailable();
    }
  };
  oauthGates.add(authenticate);
  return authenticate;
};

async function admit(request: Request, settings: Settings, { keys }: Issuer): Promise<Public.OAuthActor> {
  const verifier = {
    async verifyAccessToken(token: string) {
      const actor = await actorOfToken(token, keys, settings);
      const expiresAt = actor.claims.exp as number;
      return { token, clientId: actor.id, scopes: [...actor.scopes], expiresAt, extra: { actor } };
    },
  };
  const { extra } = await verifyBearerToken(request.headers.get('authorization'), { verifier });
  return extra?.actor as Public.OAuthActor;
}

async function wellKnown(request: Request, settings: Settings, issuer: Issuer, scopes: string[]) {
  // Clients of 2025-03-26 look for the issuer's metadata here. The resource's own needs only the issuer's name.
  const asksForIssuer = new URL(request.url).pathname.startsWith('/.well-known/oauth-authorization-server');
  const response = oauthMetadataResponse(request, {
    oauthMetadata: asksForIssuer ? await issuer.metadata() : ({ issuer: settings.issuer } as OAuthMetadata),
    resourceServerUrl: settings.resource,
    scopesSupported: scopes.length > 0 ? scopes : undefined,
  });
  return response ?? Response.json({ error: 'Not found.' }, { status: 404 });
}

/** Not 401, on which a client would drop a good token and send its user to an issuer that is down. */
function unavailable(): Response {
  return Response.json(
    { error: 'temporarily_unavailable', error_description: 'The token cannot be checked now.' },
    { status: 503, headers: { 'retry-after': '1' } },
  );
}
