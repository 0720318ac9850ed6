// A server as a function from a Request to a Response. Any HTTP server can be put in front of it.

import type { AgentActor } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { authInfoOf } from './actor.ts';
import { gateOf } from './auth.ts';
import { endpointOf } from './endpoint.ts';
import type { Service } from './service.ts';

export interface Handler {
  /** Whether a token or an `auth.ts` decides who may call. */
  readonly isGuarded: boolean;
  /**
   * Pass `actor` if the enclosing server has authenticated the caller. The token and `auth.ts` are then
   * skipped.
   */
  fetch(request: Request, actor?: AgentActor): Promise<Response>;
  /** Ends the open streams. The calls in flight are answered with an error, and aborted. */
  close(): Promise<void>;
}

export interface HandlerOptions {
  /** Keeps no sessions for clients of the handshake revisions. */
  readonly stateless: boolean;
  /** The endpoint is wherever a request arrives, and not only at /mcp. */
  readonly anyPath?: boolean;
  onerror(error: Error): void;
}

export async function handlerOf(
  artifact: Artifact,
  service: Service,
  options: HandlerOptions,
): Promise<Handler> {
  const gate = await gateOf(artifact);
  const endpoint = endpointOf(service, options.stateless, options.onerror);
  return {
    isGuarded: gate !== undefined,
    async fetch(request, actor) {
      // Before the path is looked at, so that auth.ts can also answer OAuth's /.well-known requests.
      const { response, authInfo } = actor
        ? { authInfo: authInfoOf(actor) }
        : ((await gate?.(request)) ?? {});
      if (response) {
        return response;
      }
      const { pathname } = new URL(request.url);
      if (options.anyPath ? pathname.includes('/.well-known/') : !/^\/mcp\/?$/.test(pathname)) {
        return Response.json({ error: 'Not found. The MCP endpoint is /mcp.' }, { status: 404 });
      }
      return endpoint.fetch(request, authInfo);
    },
    close: endpoint.close,
  };
}
