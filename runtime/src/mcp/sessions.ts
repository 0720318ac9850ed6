// Sessions for clients of the handshake revisions. Without one, such a client cannot be asked for input,
// cancel a call or be told of changes.

import { randomUUID } from 'node:crypto';
import { type AuthInfo, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import type { Service } from './service.ts';

interface Session {
  readonly transport: WebStandardStreamableHTTPServerTransport;
  /** The actor that opened it, and the only one that may use it. */
  readonly owner: string | undefined;
}

/** Clients seldom end their sessions, so beyond this many the one that was used longest ago is closed. */
const mostSessions = 2000;

export class Sessions {
  readonly #service: Service;
  /** In order of last use. */
  readonly #open = new Map<string, Session>();

  constructor(service: Service) {
    this.#service = service;
  }

  /** Answers an `initialize` with a new session. */
  async begin(request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    const id = randomUUID();
    const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
    transport.onclose = () => this.#open.delete(id);
    const context = { era: 'legacy' as const, authInfo, requestInfo: request };
    const server = await this.#service.createServer({ transport: 'http', lasting: true, context });
    await server.connect(transport);
    const response = await transport.handleRequest(request, { parsedBody, authInfo });
    if (transport.sessionId === undefined) {
      await transport.close();
      return response;
    }
    this.#open.set(id, { transport, owner: authInfo?.clientId });
    if (this.#open.size > mostSessions) {
      await this.#open.values().next().value?.transport.close();
    }
    return response;
  }

  async resume(id: string, request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    const session = this.#open.get(id);
    if (!session || session.owner !== authInfo?.clientId) {
      const error = { code: -32001, message: 'Session not found' };
      return Response.json({ jsonrpc: '2.0', error, id: null }, { status: 404 });
    }
    this.#open.delete(id);
    this.#open.set(id, session);
    return session.transport.handleRequest(request, { parsedBody, authInfo });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#open.values()].map(({ transport }) => transport.close()));
  }
}
