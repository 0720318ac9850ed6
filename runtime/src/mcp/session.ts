// One session of a client of the handshake revisions. Every POST that it takes is ended, whatever happens to
// its calls.

import {
  type AuthInfo,
  ProtocolErrorCode,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { platform } from '../platform/platform.ts';
import { Calls } from './calls.ts';
import type { Subscriptions } from './changes.ts';
import type { Message } from './opening.ts';
import { isObject } from './shapes.ts';

const ended = 'The session was closed before the request finished.';

export class Session {
  readonly id: string;
  /** The actor that opened it, and the only one that may use it. */
  readonly owner: string | undefined;
  /** Set when the subscriptions are stored outside the server, for replicas to share. */
  readonly subscriptions?: Subscriptions;
  readonly transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: () => this.id,
    onsessionclosed: () => this.#calls.failAll(ended),
  });
  readonly #calls: Calls = new Calls(this.transport);
  /** The running calls that share their POST with others. */
  readonly #batched = new Set<RequestId>();

  constructor(owner: string | undefined, id = platform.randomUUID()) {
    this.id = id;
    this.owner = owner;
  }

  get isBusy(): boolean {
    return this.#calls.size > 0;
  }

  isRunning(id: unknown): boolean {
    return this.#calls.has(id as RequestId);
  }

  async handle(request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    const messages = messagesIn(parsedBody);
    const ids = messages.flatMap(({ method, id }) => (method === undefined || id === undefined ? [] : [id]));
    // The transport finds a POST by its request's id, so it would lose the first of two.
    if (ids.some((id) => this.#calls.has(id))) {
      const message = 'A request with this id is still running in this session.';
      return errorResponse(400, ProtocolErrorCode.InvalidRequest, message);
    }
    const response = await this.transport.handleRequest(request, { parsedBody, authInfo });
    if (response.ok) {
      this.#noteBatch(ids);
      for (const { params } of messages.filter(isCancellation)) {
        await this.#release(params?.requestId as RequestId);
      }
    }
    return response;
  }

  /** Answers the calls in flight with the reason, and then aborts them. */
  async close(reason: string): Promise<void> {
    await this.#calls.failAll(reason);
    await this.transport.close();
  }

  /** Closes it as the client's DELETE does. */
  end(): Promise<void> {
    return this.close(ended);
  }

  #noteBatch(ids: RequestId[]): void {
    for (const id of this.#batched) {
      if (!this.#calls.has(id) || ids.includes(id)) {
        this.#batched.delete(id);
      }
    }
    for (const id of ids.length > 1 ? ids : []) {
      this.#batched.add(id);
    }
  }

  /**
   * Ends the POST of a cancelled call. The transport forgets a request only once it is answered, so an error
   * is always sent, but it reaches the client only in a batch, whose stream the other calls still need.
   */
  async #release(id: RequestId): Promise<void> {
    // The server first withdraws the call's open questions, on this same stream.
    await platform.turn();
    if (!this.#calls.has(id)) {
      return;
    }
    if (!this.#batched.has(id)) {
      this.transport.closeSSEStream(id);
    }
    await this.#calls.fail(id, 'The request was cancelled.');
  }
}

export function messagesIn(parsedBody: unknown): Partial<Message>[] {
  return [parsedBody].flat().filter(isObject) as Partial<Message>[];
}

export function isCancellation({ method, id }: Partial<Message>): boolean {
  return method === 'notifications/cancelled' && id === undefined;
}

/** Refuses a whole HTTP request. */
export function errorResponse(status: number, code: number, message: string): Response {
  return Response.json({ jsonrpc: '2.0', error: { code, message }, id: null }, { status });
}
