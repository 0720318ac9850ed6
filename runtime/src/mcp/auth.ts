// Who may call a server over HTTP: the holder of the bearer token, and whoever `auth.ts` admits.

import type { AuthInfo } from '@modelcontextprotocol/server';
import type { Authenticate } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import { loadRoute } from '../artifact/load.ts';
import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { reportFault } from '../request/fault.ts';
import { scopesOf } from '../request/granted.ts';
import { authInfoOf, isActor } from './actor.ts';
import { routesOf } from './catalog.ts';
import { oauthGates, type Protection, protections } from './protection.ts';

/**
 * If `response` is set, the request is refused with it. Otherwise it is admitted, as the actor in `authInfo`
 * if there is one.
 */
export interface Verdict {
  readonly response?: Response;
  readonly authInfo?: AuthInfo;
}

export type Gate = (request: Request) => Promise<Verdict>;

/** The server's gate, if it has any. With both a token and `auth.ts`, a request has to pass both. */
export async function gateOf(artifact: Artifact): Promise<Gate | undefined> {
  // A secret that was read from a file often ends in a line break.
  const token = platform.variable('ROUTEC_HTTP_TOKEN')?.trim();
  if (token === '') {
    throw new RequestError('unauthenticated', 'ROUTEC_HTTP_TOKEN is set but empty.');
  }
  const admit = await routeGate(artifact, token !== undefined);
  if (token === undefined) {
    return admit;
  }
  return async (request) => {
    if (await hasToken(request, token)) {
      return admit?.(request) ?? {};
    }
    if (!new URL(request.url).pathname.startsWith('/.well-known/')) {
      return { response: unauthorized() };
    }
    // A client reads /.well-known paths before it has credentials. auth.ts may answer such a request, but the
    // request never reaches the server.
    const answer = await admit?.(request);
    return { response: answer?.response ?? Response.json({ error: 'Not found.' }, { status: 404 }) };
  };
}

async function routeGate(artifact: Artifact, hasSetToken: boolean): Promise<Gate | undefined> {
  // Look in the entry first. If the table has lost the auth route, loading it fails and the server stops,
  // instead of running with no authentication.
  const routeId =
    Object.keys(artifact.entry.routes).find((id) => id.startsWith('auth:')) ??
    routesOf(artifact, 'auth')[0]?.id;
  if (routeId === undefined) {
    return undefined;
  }
  const authenticate = (await loadRoute(artifact, routeId)).module.default as Authenticate;
  if (hasSetToken && oauthGates.has(authenticate)) {
    platform.warn(
      `${routeId}: ROUTEC_HTTP_TOKEN and oauth() both read the Authorization header, so no login will pass. Unset it.`,
    );
  }
  const scopes = [...new Set([...artifact.routes.values()].flatMap(scopesOf))].sort();
  const mayReadBody = !oauthGates.has(authenticate);
  return async (request) => {
    const copy = mayReadBody ? request.clone() : request;
    const protection: Protection = { scopes };
    protections.set(copy, protection);
    try {
      const returned: unknown = await authenticate(copy);
      return isActor(returned) && !isResponse(returned)
        ? { authInfo: authInfoOf(returned, protection.metadataUrl) }
        : { response: responseFor(routeId, returned) };
    } catch (error) {
      if (isResponse(error)) {
        return { response: error };
      }
      reportFault({ routeId }, error);
      return { response: Response.json({ error: 'server_error' }, { status: 500 }) };
    }
  };
}

/** Hono's adapter for Node replaces the global class, so that one from `fetch` is no instance of it. */
function isResponse(value: unknown): value is Response {
  return Object.prototype.toString.call(value) === '[object Response]' || value instanceof Response;
}

function responseFor(routeId: string, returned: unknown): Response {
  if (isResponse(returned)) {
    return returned;
  }
  if (returned) {
    // The value is left out, as it may hold the caller's credentials.
    const problem =
      'Refused a request: the result of auth.ts has no usable id. Return { id } with a string that is not ' +
      'empty to admit a caller, and a Response or nothing to refuse one.';
    reportFault({ routeId }, new RequestError('invalid-result', problem));
  }
  return unauthorized();
}

/** It compares every byte of two digests, so the time that it takes tells nothing of the token. */
async function hasToken(request: Request, token: string): Promise<boolean> {
  const given = /^Bearer +(.+)$/i.exec(request.headers.get('authorization') ?? '')?.[1] ?? '';
  const [theirs, ours] = await Promise.all([platform.sha256(given), platform.sha256(token)]);
  return ours.reduce((difference, byte, index) => difference | (byte ^ (theirs[index] as number)), 0) === 0;
}

function unauthorized(): Response {
  return Response.json(
    { error: 'invalid_token' },
    { status: 401, headers: { 'www-authenticate': 'Bearer' } },
  );
}
