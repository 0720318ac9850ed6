// Tracks the requests on a transport that have no response yet. The SDK does not answer a request that is
// cancelled or cut off. Over HTTP that would leave the POST open, or end it with nothing that a client can
// read.

import { ProtocolErrorCode, type RequestId, type Transport } from '@modelcontextprotocol/server';
import { wellFormed } from '../artifact/json.ts';

export class Calls {
  readonly #transport: Transport;
  readonly #unanswered = new Set<RequestId>();

  /** Made before a server connects to the transport: the SDK keeps the listener that it finds there. */
  constructor(transport: Transport) {
    this.#transport = transport;
    transport.onmessage = (message) => {
      if ('method' in message && 'id' in message) {
        this.#unanswered.add(message.id);
      }
    };
    const send = transport.send.bind(transport);
    transport.send = (message, options) => {
      if (!('method' in message) && message.id !== undefined) {
        this.#unanswered.delete(message.id);
      }
      return send(mended(message), options);
    };
  }

  get size(): number {
    return this.#unanswered.size;
  }

  has(id: RequestId): boolean {
    return this.#unanswered.has(id);
  }

  /** Answers a request with an error. It does not stop the handler. */
  async fail(id: RequestId, message: string): Promise<void> {
    const error = { code: ProtocolErrorCode.InternalError, message };
    // It rejects only when the client has gone.
    await this.#transport.send({ jsonrpc: '2.0', id, error }).catch(() => {});
  }

  async failAll(message: string): Promise<void> {
    await Promise.all([...this.#unanswered].map((id) => this.fail(id, message)));
  }
}

/** Every message over HTTP passes here, and Codex fails on half a surrogate pair. */
function mended<Message extends object>(message: Message): Message {
  try {
    return wellFormed(message);
  } catch {
    // It cannot be written as JSON. The transport reports that, and still ends the POST.
    return message;
  }
}

/**
 * Tracks the calls that have no session. The SDK's handler makes a transport for each, which only the
 * server's `connect` gets to see.
 */
export class Exchanges {
  readonly #open = new Set<Calls>();
  /** A custom factory may give the same server again. */
  readonly #followed = new WeakSet<object>();

  follow<Product extends { connect(transport: Transport): Promise<void> }>(server: Product): Product {
    if (!this.#followed.has(server)) {
      this.#followed.add(server);
      const connect = server.connect.bind(server);
      server.connect = (transport) => {
        const calls = new Calls(transport);
        this.#open.add(calls);
        transport.onclose = () => this.#open.delete(calls);
        return connect(transport);
      };
    }
    return server;
  }

  async failAll(message: string): Promise<void> {
    await Promise.all([...this.#open].map((calls) => calls.failAll(message)));
  }
}
