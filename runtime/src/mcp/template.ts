// Matches a URI against a resource's template. The SDK's matcher wants every query variable, in the
// template's order, but a client that expands a template leaves out those that have no value.

import { ProtocolError, ProtocolErrorCode, UriTemplate } from '@modelcontextprotocol/server';
import type { JsonObject } from '../artifact/entry.ts';

/** Gives the decoded variables of a URI that fits. */
export type Matcher = (uri: string) => JsonObject | undefined;

export function matcherOf(uriTemplate: string): Matcher {
  const query = /\{\?[^}]+\}(?:\{&[^}]+\})*$/.exec(uriTemplate);
  const matchPath = sdkMatcher(uriTemplate.slice(0, query?.index));
  if (!query) {
    return matchPath;
  }
  const declared = new Set(query[0].replace(/:\d+/g, '').match(/[\w.%]+\*?/g));
  return (uri) => {
    const [path = '', ...rest] = uri.split('?');
    const inPath = matchPath(path);
    const inQuery = inPath && matchQuery(rest.join('?'), declared);
    return inQuery && { ...inPath, ...inQuery };
  };
}

function sdkMatcher(uriTemplate: string): Matcher {
  const template = new UriTemplate(uriTemplate);
  return (uri) => {
    const variables = template.match(uri);
    const decoded = Object.entries(variables ?? {}).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map(decode) : decode(value),
    ]);
    return variables ? Object.fromEntries(decoded) : undefined;
  };
}

/** A variable that is declared as `name*` is a list. Any other may come once. */
function matchQuery(query: string, declared: ReadonlySet<string>): JsonObject | undefined {
  const variables = new Map<string, string | string[]>();
  for (const pair of query.split('&').filter(Boolean)) {
    const [name = '', ...rest] = pair.split('=');
    const value = decode(rest.join('='));
    if (declared.has(`${name}*`)) {
      variables.set(name, [...(variables.get(name) ?? []), value]);
    } else if (declared.has(name) && !variables.has(name)) {
      variables.set(name, value);
    } else {
      return undefined;
    }
  }
  return Object.fromEntries(variables);
}

function decode(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Bad percent-encoding in the URI: ${value}`);
  }
}
