// The /mcp endpoint: 2026-07-28 requests go to the SDK's stateless handler, and the others to a session.

import {
  type AuthInfo,
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
} from '@modelcontextprotocol/server';
import type { Service } from './service.ts';
import { Sessions } from './sessions.ts';

export interface Endpoint {
  fetch(request: Request, authInfo?: AuthInfo): Promise<Response>;
  /** Ends the open streams and aborts the calls in flight. */
  close(): Promise<void>;
}

export function endpointOf(service: Service, stateless: boolean, onerror: (error: Error) => void): Endpoint {
  const sessions = new Sessions(service);
  const handler = createMcpHandler(
    (context) => service.createServer({ transport: 'http', lasting: false, context }),
    { onerror },
  );
  service.watch?.((change) => handler.bus.publish(change));
  return {
    async fetch(request, authInfo) {
      const parsedBody = await readJson(request);
      if (request.method === 'POST' && parsedBody === undefined) {
        const error = { code: -32700, message: 'Parse error: the request body is not valid JSON' };
        return Response.json({ jsonrpc: '2.0', error, id: null }, { status: 400 });
      }
      if (!stateless && (await isLegacyRequest(request, parsedBody))) {
        if (isInitializeRequest(parsedBody)) {
          return sessions.begin(request, parsedBody, authInfo);
        }
        const id = request.headers.get('mcp-session-id');
        if (id !== null) {
          return sessions.resume(id, request, parsedBody, authInfo);
        }
      }
      return handler.fetch(request, { authInfo, parsedBody });
    },
    async close() {
      await Promise.all([handler.close(), sessions.close()]);
    },
  };
}

async function readJson(request: Request): Promise<unknown> {
  return request.method === 'POST' ? request.json().catch(() => undefined) : undefined;
}
