// The 403 for an HTTP request that needs more scopes. It is decided from the body, before the SDK sees the
// request: a stream's status is sent before its handler runs, and the SDK's own checks name a tool's input.

import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  type Implementation,
  OAuthError,
  OAuthErrorCode,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '../artifact/entry.ts';
import { type Caller, lacksScopes, scopesOf } from '../request/granted.ts';
import { invoke } from '../request/invoke.ts';
import { type Refused, telemetryOf } from '../request/telemetry.ts';
import { actorOf } from './actor.ts';
import { defaultTimeoutMs, type Served } from './exchange.ts';
import { type ResourceIndex, routeAt, routeNamed } from './resources.ts';
import type { Service } from './service.ts';
import { envelopeKeys, isObject } from './shapes.ts';

type Routes = Pick<Served, 'artifact' | 'find'>;

/** One route that one message asks for. */
interface Use extends Refused {
  readonly params: JsonObject;
}

const runsRoute = new Set(['tools/call', 'prompts/get', 'resources/read']);
/** The SDK refuses a batch that is longer than this, so messages past it need no record. */
const longestBatch = 100;

/** Gives nothing for a server in which no route has scopes. */
export function challengerOf(routes: Routes, resources: ResourceIndex): Service['challenge'] {
  if (![...routes.artifact.routes.values()].some((route) => scopesOf(route).length > 0)) {
    return undefined;
  }
  return async (request, body, authInfo) => {
    const caller: Caller = { actor: actorOf(authInfo), observed: { mcp: { transport: 'http' } } };
    const refused = usesIn(body, routes, resources).filter(({ route }) => lacksScopes(caller, route));
    const messages = new Map(refused.map((use) => [use.params, use]));
    for (const use of [...messages.values()].slice(0, longestBatch)) {
      const show = () => showToMiddleware(routes, caller, use, request.signal);
      await (telemetryOf(routes.artifact)?.refusal(use, show) ?? show());
    }
    return refused.length > 0 ? insufficientScope(refused, authInfo) : undefined;
  };
}

function usesIn(body: unknown, routes: Routes, resources: ResourceIndex): Use[] {
  return [body]
    .flat()
    .filter(isObject)
    .flatMap(({ method, params }) => {
      if (typeof method !== 'string' || !isObject(params)) {
        return [];
      }
      const meta = isObject(params._meta) ? params._meta : undefined;
      const asked = askedFor(method, params, routes, resources);
      return asked.flatMap((route) => (route ? { route, method, params, meta } : []));
    });
}

function askedFor(method: string, params: JsonObject, { find }: Routes, resources: ResourceIndex) {
  switch (method) {
    case 'tools/call':
      return [find('tool', textOf(params.name))];
    case 'prompts/get':
      return [find('prompt', textOf(params.name))];
    case 'resources/read':
    case 'resources/subscribe':
      return [routeAt(resources, textOf(params.uri))];
    case 'completion/complete': {
      const { type, name, uri } = isObject(params.ref) ? params.ref : ({} as JsonObject);
      return [type === 'ref/prompt' ? find('prompt', textOf(name)) : routeNamed(resources, textOf(uri))];
    }
    case 'subscriptions/listen': {
      const uris = isObject(params.notifications) && params.notifications.resourceSubscriptions;
      return Array.isArray(uris) ? uris.map((uri) => routeAt(resources, textOf(uri))) : [];
    }
    default:
      return [];
  }
}

/** A name that is not a string matches no route here, and the SDK refuses it later. */
function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/**
 * Runs the refused call through the pipeline, so that middleware can log it. The caller gets the 403 whatever
 * middleware returns.
 */
async function showToMiddleware({ artifact }: Routes, { actor }: Caller, use: Use, signal: AbortSignal) {
  const { route, method, params, meta } = use;
  if (!runsRoute.has(method) || route.kind === 'app') {
    return;
  }
  const isRead = route.kind === 'resource';
  const info = meta?.[envelopeKeys.clientInfo];
  const clientInfo = isObject(info) && typeof info.name === 'string' ? (info as Implementation) : undefined;
  const input = !isRead && isObject(params.arguments) ? params.arguments : {};
  await invoke(artifact, {
    routeId: route.id,
    surface: 'mcp',
    input,
    fixedInput: isRead ? { uri: params.uri } : undefined,
    signal,
    defaultTimeoutMs,
    actor,
    observed: { mcp: { transport: 'http', clientInfo, meta, arguments: input } },
  });
}

function insufficientScope(refused: Use[], authInfo: AuthInfo | undefined): Response {
  return bearerAuthChallengeResponse(new OAuthError(OAuthErrorCode.InsufficientScope, 'Insufficient scope'), {
    requiredScopes: [...new Set(refused.flatMap(({ route }) => scopesOf(route)))],
    resourceMetadataUrl: authInfo?.resourceMetadataUrl,
  });
}
