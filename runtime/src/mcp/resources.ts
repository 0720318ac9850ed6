// Listing, reading and subscribing to resources. An App is a resource that is read from its HTML file.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import { checkContract } from '../artifact/contract.ts';
import type { Capability, JsonObject } from '../artifact/entry.ts';
import { argumentsOf, listApp, routesOf } from './catalog.ts';
import { answer, type Served } from './exchange.ts';
import { resourceResult } from './project.ts';
import { fromStrings } from './strings.ts';
import { type Matcher, matcherOf } from './template.ts';

export interface ResourceIndex {
  readonly fixed: ReadonlyMap<string, Capability>;
  /** The most specific first: `books/{id}/cover` is tried before `books/{+path}`. */
  readonly templates: readonly { route: Capability; matcher: Matcher }[];
}

const longestUri = 8192;
const mostSubscriptions = 10_000;

export function indexResources(artifact: Artifact): ResourceIndex {
  const fixed = new Map<string, Capability>();
  const templates = [];
  for (const route of [...routesOf(artifact, 'resource'), ...routesOf(artifact, 'app')]) {
    const { uri, uriTemplate, resourceUri } = route.config as ResourceConfig & AppConfig;
    if (uriTemplate === undefined) {
      fixed.set((uri ?? resourceUri) as string, route);
    } else {
      const literalLength = uriTemplate.replace(/\{[^}]*\}/g, '').length;
      templates.push({ route, matcher: matcherOf(uriTemplate), literalLength });
    }
  }
  return { fixed, templates: templates.sort((a, b) => b.literalLength - a.literalLength) };
}

export function serveResources(served: Served, index: ResourceIndex, subscribed: Set<string>): void {
  const { server, catalog } = served;

  server.setRequestHandler('resources/list', () => ({ resources: catalog.resources }));
  server.setRequestHandler('resources/templates/list', () => ({
    resourceTemplates: catalog.resourceTemplates,
  }));

  server.setRequestHandler('resources/read', ({ params: { uri } }, ctx) => {
    const { route, variables } = match(index, uri);
    if (route.kind === 'app') {
      return readApp(served.artifact, route);
    }
    // A strict schema that does not name `uri` would refuse it.
    const named = argumentsOf(route).some(({ name }) => name === 'uri');
    const input = fromStrings(route, named ? { uri, ...variables } : variables);
    return answer(served, ctx, { routeId: route.id, input, fixedInput: { uri } }, (document) =>
      resourceResult(document, route, uri),
    );
  });

  server.setRequestHandler('resources/subscribe', ({ params: { uri } }) => {
    match(index, uri);
    if (subscribed.size >= mostSubscriptions) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `At most ${mostSubscriptions} subscriptions`);
    }
    subscribed.add(uri);
    return {};
  });

  server.setRequestHandler('resources/unsubscribe', ({ params: { uri } }) => {
    subscribed.delete(uri);
    return {};
  });
}

function match(index: ResourceIndex, uri: string): { route: Capability; variables: JsonObject } {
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
  for (const { route, matcher } of index.templates) {
    const variables = matcher(uri);
    if (variables) {
      return { route, variables };
    }
  }
  throw new ResourceNotFoundError(uri);
}

async function readApp(artifact: Artifact, app: Capability): Promise<ReadResourceResult> {
  checkContract(app, {});
  const text = await readFile(join(artifact.root, 'apps', `${app.id.slice('app:'.length)}.html`), 'utf8');
  // Hosts differ in whether they take the CSP from the listing or from the contents, so both carry it.
  const { uri, mimeType, _meta } = listApp(app);
  return { contents: [{ uri, mimeType, text, _meta }] };
}
