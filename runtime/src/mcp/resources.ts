// Listing, reading and subscribing to resources. An App is a resource that is read from its HTML file.

import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import { checkContract } from '../artifact/contract.ts';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import { readPage } from '../artifact/page.ts';
import { lacksScopes } from '../request/granted.ts';
import { type Match, type Matcher, matcherOf } from '../uri/match.ts';
import { parseTemplate } from '../uri/template.ts';
import { argumentsOf, listApp, routesOf } from './catalog.ts';
import type { Subscriptions } from './changes.ts';
import { answer, type Served } from './exchange.ts';
import { resourceResult } from './project.ts';
import { callerOf, keptPrivate, permitted, refuseWithoutScopes } from './scopes.ts';
import { fromStrings, listArguments } from './strings.ts';

export interface ResourceIndex {
  readonly fixed: ReadonlyMap<string, RouteContract>;
  readonly byTemplate: ReadonlyMap<string, RouteContract>;
  /** The most specific first: `books/{id}/cover` is tried before `books/{+path}`. */
  readonly templates: readonly { route: RouteContract; matcher: Matcher }[];
}

const longestUri = 8192;
const mostSubscriptions = 10_000;

export function indexResources(artifact: Artifact): ResourceIndex {
  const fixed = new Map<string, RouteContract>();
  const byTemplate = new Map<string, RouteContract>();
  const templates = [];
  for (const route of [...routesOf(artifact, 'resource'), ...routesOf(artifact, 'app')]) {
    const { uri, uriTemplate, resourceUri } = route.config as ResourceConfig & AppConfig;
    if (uriTemplate === undefined) {
      fixed.set((uri ?? resourceUri) as string, route);
    } else {
      byTemplate.set(uriTemplate, route);
      const parts = parseTemplate(uriTemplate);
      const literalLength = parts.filter((part) => typeof part === 'string').join('').length;
      templates.push({ route, matcher: matcherOf(parts, listArguments(route)), literalLength });
    }
  }
  return { fixed, byTemplate, templates: templates.sort((a, b) => b.literalLength - a.literalLength) };
}

export function serveResources(served: Served, index: ResourceIndex, subscribed: Subscriptions): void {
  const { server, catalog } = served;

  server.setRequestHandler('resources/list', (_request, ctx) => ({
    resources: permitted(served, ctx, catalog.resources, ({ uri }) => index.fixed.get(uri)),
  }));
  server.setRequestHandler('resources/templates/list', (_request, ctx) => ({
    resourceTemplates: permitted(served, ctx, catalog.resourceTemplates, ({ uriTemplate }) =>
      routeNamed(index, uriTemplate),
    ),
  }));

  server.setRequestHandler('resources/read', ({ params: { uri } }, ctx) => {
    const { route, variables } = match(index, uri);
    if (route.kind === 'app') {
      refuseWithoutScopes(served, ctx, route);
      return readApp(served.artifact, route);
    }
    // A strict schema that does not name `uri` would refuse it.
    const named = argumentsOf(route).some(({ name }) => name === 'uri');
    const input = fromStrings(route, named ? { uri, ...variables } : variables);
    return answer(served, ctx, { routeId: route.id, input, fixedInput: { uri } }, (document) =>
      keptPrivate(route, resourceResult(document, route, uri)),
    );
  });

  server.setRequestHandler('resources/subscribe', async ({ params: { uri } }, ctx) => {
    refuseWithoutScopes(served, ctx, match(index, uri).route);
    if (!(await subscribed.add(uri, mostSubscriptions))) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `At most ${mostSubscriptions} subscriptions`);
    }
    return {};
  });

  server.setRequestHandler('resources/unsubscribe', async ({ params: { uri } }) => {
    await subscribed.delete(uri);
    return {};
  });
}

/** The route that has this very template, or else this fixed URI. */
export function routeNamed({ byTemplate, fixed }: ResourceIndex, name: string): RouteContract | undefined {
  return byTemplate.get(name) ?? fixed.get(name);
}

/** The route that a read of the URI would run, if any. */
export function routeAt(index: ResourceIndex, uri: string): RouteContract | undefined {
  try {
    return match(index, uri).route;
  } catch (error) {
    if (error instanceof ProtocolError) {
      return undefined;
    }
    throw error;
  }
}

export function mayHearOf(served: Served, index: ResourceIndex, uri: string): boolean {
  return !lacksScopes(callerOf(served), routeAt(index, uri));
}

interface Found {
  route: RouteContract;
  variables: JsonObject;
}

function match(index: ResourceIndex, uri: string): Found {
  if (uri.length > longestUri) {
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `The URI is longer than ${longestUri} characters`,
    );
  }
  const fixed = index.fixed.get(uri);
  if (fixed) {
    return { route: fixed, variables: {} };
  }
  let loose: Found | undefined;
  for (const { route, matcher } of index.templates) {
    const found = tryMatcher(matcher, uri);
    if (found?.exact) {
      return { route, variables: found.variables };
    }
    loose ??= found && { route, variables: found.variables };
  }
  if (!loose) {
    throw new ResourceNotFoundError(uri);
  }
  return loose;
}

function tryMatcher(matcher: Matcher, uri: string): Match | undefined {
  try {
    return matcher(uri);
  } catch (error) {
    throw error instanceof URIError
      ? new ProtocolError(ProtocolErrorCode.InvalidParams, `Bad percent-encoding in the URI: ${uri}`)
      : error;
  }
}

async function readApp(artifact: Artifact, app: RouteContract): Promise<ReadResourceResult> {
  await checkContract(app, {});
  const text = await readPage(artifact, app);
  // Hosts differ in whether they take the CSP from the listing or from the contents, so both carry it.
  const { uri, mimeType, _meta } = listApp(app);
  return { contents: [{ uri, mimeType, text, _meta }] };
}
