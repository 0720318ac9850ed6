// A real OAuth issuer on loopback, and a user who logs in to it through the official client.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { OAuthClientProvider } from '@modelcontextprotocol/client';
import { exportJWK, generateKeyPair, type JWK } from 'jose';
import Provider from 'oidc-provider';

const redirectUrl = 'http://127.0.0.1/callback';

export async function newKey(): Promise<JWK> {
  const { privateKey } = await generateKeyPair('ES256', { extractable: true });
  return { ...(await exportJWK(privateKey)), kid: randomUUID(), alg: 'ES256' };
}

export async function startIssuer(scopes = ['orders:read', 'orders:write']) {
  let handle: ReturnType<typeof handlerOf>;
  const server = createServer((request, response) => {
    issuer.paths.push(request.url as string);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const issuer = {
    url: `http://127.0.0.1:${port}`,
    paths: [] as string[],
    keys: [] as JWK[],
    /** How many seconds the next tokens last. */
    lifetime: 600,
    /** The first key signs. */
    setKeys(...keys: JWK[]) {
      issuer.keys = keys;
      handle = handlerOf(issuer.url, keys, scopes, () => issuer.lifetime);
    },
    /** A token for a service, by the client credentials grant. */
    async tokenFor(resource: string, scope = 'orders:read'): Promise<string> {
      const credentials = { client_id: 'service', client_secret: 'secret' };
      const body = new URLSearchParams({ grant_type: 'client_credentials', resource, scope, ...credentials });
      const response = await fetch(`${issuer.url}/token`, { method: 'POST', body });
      const answer = await response.json();
      return answer.access_token ?? Promise.reject(new Error(JSON.stringify(answer)));
    },
    start: () => once(server.listen(port, '127.0.0.1'), 'listening'),
    async stop() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
  issuer.setKeys(await newKey());
  return issuer;
}

function handlerOf(url: string, keys: JWK[], scopes: string[], lifetime: () => number) {
  const provider = new Provider(url, {
    jwks: { keys },
    scopes,
    cookies: { keys: ['test'] },
    clientDefaults: { id_token_signed_response_alg: 'ES256' },
    clients: [
      {
        client_id: 'service',
        client_secret: 'secret',
        token_endpoint_auth_method: 'client_secret_post',
        grant_types: ['client_credentials'],
        response_types: [],
        redirect_uris: [],
      },
    ],
    ttl: { AccessToken: lifetime, ClientCredentials: lifetime, Grant: 600, Interaction: 600, Session: 600 },
    // The official client registers with the scopes of its first login, to which it would then be held.
    extraClientMetadata: {
      properties: ['scope'],
      validator(_ctx: unknown, _key: string, _value: unknown, metadata: { scope?: string }) {
        metadata.scope = undefined;
      },
    },
    findAccount: (_ctx: unknown, sub: string) => ({ accountId: sub, claims: () => ({ sub }) }),
    features: {
      devInteractions: { enabled: false },
      registration: { enabled: true },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        useGrantedResource: () => true,
        getResourceServerInfo: () => ({
          scope: scopes.join(' '),
          accessTokenFormat: 'jwt',
          jwt: { sign: { alg: 'ES256', kid: keys[0]?.kid } },
        }),
      },
    },
  });
  const callback = provider.callback();
  return (request: IncomingMessage, response: ServerResponse) =>
    request.url?.startsWith('/interaction/')
      ? consent(provider, request, response)
      : callback(request, response);
}

/** Ann logs in, and agrees to all that the client asks for. */
async function consent(provider: Provider, request: IncomingMessage, response: ServerResponse) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: 'ann', clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  grant.addResourceScope(params.resource, params.scope);
  const result = { login: { accountId: 'ann' }, consent: { grantId: await grant.save() } };
  await provider.interactionFinished(request, response, result);
}

/** What a host keeps for the official client, and the browser in which it opens the login. */
export function newUser() {
  const kept: Record<string, never> = {};
  const keep = (name: string) => (value: unknown) => void Object.assign(kept, { [name]: value });
  const user = {
    /** The `scope` of each login. */
    asked: [] as (string | null)[],
    /** What the last login was redirected back with. */
    answer: new URLSearchParams(),
    provider: {
      redirectUrl,
      clientMetadata: {
        redirect_uris: [redirectUrl],
        token_endpoint_auth_method: 'none',
        grant_types: ['authorization_code'],
      },
      clientInformation: () => kept.client,
      saveClientInformation: keep('client'),
      tokens: () => kept.tokens,
      saveTokens: keep('tokens'),
      codeVerifier: () => kept.verifier,
      saveCodeVerifier: keep('verifier'),
      discoveryState: () => kept.discovery,
      saveDiscoveryState: keep('discovery'),
      async redirectToAuthorization(url: URL) {
        user.asked.push(url.searchParams.get('scope'));
        user.answer = await browse(url);
      },
    } as OAuthClientProvider,
  };
  return user;
}

/** Follows the issuer's redirects, with its cookies, up to the one that leads back to the host. */
async function browse(start: URL): Promise<URLSearchParams> {
  const cookies = new Map<string, string>();
  let url = start;
  while (url.origin === start.origin) {
    const cookie = [...cookies.values()].join('; ');
    const response = await fetch(url, { redirect: 'manual', headers: { cookie } });
    for (const [pair = ''] of response.headers.getSetCookie().map((line) => line.split(';'))) {
      cookies.set(pair.split('=')[0] as string, pair);
    }
    const [location, page] = [response.headers.get('location'), await response.text()];
    if (!location) {
      throw new Error(`The login stopped at ${url}: ${page}`);
    }
    url = new URL(location, url);
  }
  return url.searchParams;
}
