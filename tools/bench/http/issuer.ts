// An OAuth issuer on loopback. It serves its metadata and one key, and signs the benchmark's tokens.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, type JWTPayload, SignJWT } from 'jose';

/** Only a name in the tokens: nothing is sent to it. */
export const audience = 'http://127.0.0.1/mcp';
export const scope = 'records:read';

export interface Issuer {
  url: string;
  /** A token that the servers accept, unless `claims` spoil it. */
  token(claims?: JWTPayload): Promise<string>;
}

export async function startIssuer(): Promise<Issuer> {
  const header = { alg: 'RS256', kid: 'bench' };
  const { publicKey, privateKey } = await generateKeyPair(header.alg);
  const keys = [{ ...(await exportJWK(publicKey)), ...header }];
  const server = createServer((request, response) => {
    const body = request.url === '/jwks' ? { keys } : { issuer: url, jwks_uri: `${url}/jwks` };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url: string = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    token: (claims) =>
      new SignJWT({ iss: url, aud: audience, sub: 'bench', client_id: 'bench', scope, ...claims })
        .setProtectedHeader(header)
        .setExpirationTime('1h')
        .sign(privateKey),
  };
}
