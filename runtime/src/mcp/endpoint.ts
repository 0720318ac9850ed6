// The /mcp endpoint: 2026-07-28 requests go to the SDK's stateless handler, and the others to a session.

import {
  type AuthInfo,
  createMcpHandler,
  isInitializeRequest,
  isLegacyRequest,
} from '@modelcontextprotocol/server';
import { Exchanges } from './calls.ts';
import { unlessHidden } from './hidden.ts';
import type { Service } from './service.ts';
import { errorResponse } from './session.ts';
import { Sessions } from './sessions.ts';

export interface Endpoint {
  fetch(request: Request, authInfo?: AuthInfo): Promise<Response>;
  /** Ends the open streams. The calls in flight are answered with an error, and aborted. */
  close(): Promise<void>;
}

const shuttingDown = 'The server is shutting down, and the request did not finish in time.';

export function endpointOf(service: Service, stateless: boolean, onerror: (error: Error) => void): Endpoint {
  const sessions = new Sessions(service);
  const exchanges = new Exchanges();
  const handler = createMcpHandler(
    async (context) =>
      exchanges.follow(await service.createServer({ transport: 'http', lasting: false, context })),
    { onerror },
  );
  service.watch?.((change) => handler.bus.publish(change));
  service.takeTasks?.()?.catch(onerror);
  return {
    async fetch(request, authInfo) {
      const parsedBody = await readJson(request);
      if (request.method === 'POST' && parsedBody === undefined) {
        return errorResponse(400, -32700, 'Parse error: the request body is not valid JSON');
      }
      const refusal = service.challenge && (await service.challenge(request, parsedBody, authInfo));
      if (refusal) {
        return refusal;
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
      const options = { authInfo, parsedBody };
      const response = await handler.fetch(request, options);
      return response.status === 400 ? unlessHidden(service, request, options, response) : response;
    },
    async close() {
      await exchanges.failAll(shuttingDown);
      await Promise.all([handler.close(), sessions.close(shuttingDown)]);
    },
  };
}

async function readJson(request: Request): Promise<unknown> {
  return request.method === 'POST' ? request.json().catch(() => undefined) : undefined;
}
