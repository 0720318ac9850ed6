// CORS, for an MCP client that runs in a web page. Only --cors-origin turns it on.

import type { IncomingMessage, ServerResponse } from 'node:http';

export const anyOrigin = '*';

/** A page reads a session's id and the challenge of a 401 or a 403 from these. */
const exposed = 'Mcp-Session-Id, Mcp-Protocol-Version, WWW-Authenticate, Retry-After';
const preflightSeconds = '600';

/** Lets the page read the response, if its origin is listed, and says whether it is. */
export function allowPage(
  { headers }: IncomingMessage,
  response: ServerResponse,
  origins: string[],
): boolean {
  if (origins.length === 0) {
    return false;
  }
  response.setHeader('vary', 'Origin');
  const allowed = origins.find((origin) => origin === anyOrigin || origin === headers.origin);
  if (allowed === undefined || headers.origin === undefined) {
    return false;
  }
  // Credentials are never allowed, so a page cannot call with its visitor's cookies.
  response.setHeader('access-control-allow-origin', allowed);
  response.setHeader('access-control-expose-headers', exposed);
  return true;
}

export function isPreflight({ method, headers }: IncomingMessage): boolean {
  return method === 'OPTIONS' && headers['access-control-request-method'] !== undefined;
}

/** A preflight carries no token, so it does not pass the gate. */
export function answerPreflight({ headers }: IncomingMessage, response: ServerResponse): void {
  response.writeHead(204, {
    'access-control-allow-methods': 'GET, POST, DELETE',
    // Tools declare `Mcp-Param-*` headers, and auth.ts may read any, so there is no fixed list.
    'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
    'access-control-max-age': preflightSeconds,
    vary: 'Origin, Access-Control-Request-Headers',
  });
  response.end();
}
