// One replica's copy of a session that any replica may serve. The database holds what the client has settled:
// its `initialize`, its log level and its subscriptions. A call stays on the replica that took it, so an answer
// to its question, or its cancellation, is passed on to there.

import type { AuthInfo, JSONRPCMessage } from '@modelcontextprotocol/server';
import { messageOf } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import type { Cluster, SessionRecord } from '../state/cluster.ts';
import type { Subscriptions } from './changes.ts';
import type { Message } from './opening.ts';
import { withheld } from './outage.ts';
import { isCancellation, messagesIn, Session } from './session.ts';

type Relayed = { message: Partial<Message> } | { ended: true };

const logLevels = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency'];

export class SharedSession extends Session {
  override readonly subscriptions: Subscriptions;
  readonly #cluster: Cluster;
  readonly #topic: string;
  /**
   * A prefix for the ids of this copy's questions. Each copy's server counts from 0, so the ids would
   * collide.
   */
  readonly #mark = `${platform.randomUUID()}:`;
  #logLevel: string | undefined;

  constructor(cluster: Cluster, owner: string | undefined, id?: string) {
    super(owner, id);
    this.#cluster = cluster;
    this.#topic = `session ${this.id}`;
    const { sessions } = cluster;
    this.subscriptions = {
      add: (uri, most) => sessions.subscribe(this.id, uri, most).catch(withheld),
      delete: (uri) => sessions.unsubscribe(this.id, uri).catch(withheld),
      has: async (uri) => (await sessions.subscribersOf(uri)).has(this.id),
    };
    const send = this.transport.send.bind(this.transport);
    this.transport.send = (message, options) => send(this.#marked(message), options);
  }

  /** Hears from the other copies, and gives the way to stop. */
  join(): Promise<() => void> {
    return this.#cluster.bus.subscribe<Relayed>(this.#topic, (relayed) => {
      this.#receive(relayed).catch((error) => platform.warn(`A session lost a message: ${messageOf(error)}`));
    });
  }

  /** Replays the `initialize` and the log level that the client sent to other replicas. */
  async catchUp({ opening, logLevel }: SessionRecord, authInfo?: AuthInfo): Promise<void> {
    if (opening !== undefined && this.transport.sessionId === undefined) {
      await this.#replay(JSON.parse(opening), authInfo);
    }
    if (logLevel !== undefined && logLevel !== this.#logLevel) {
      const id = platform.randomUUID();
      await this.#replay(
        { jsonrpc: '2.0', id, method: 'logging/setLevel', params: { level: logLevel } },
        authInfo,
      );
      this.#logLevel = logLevel;
    }
  }

  /** The response is held back until the other replicas can know what the request did. */
  override async handle(request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    const { bus, sessions } = this.#cluster;
    const messages = messagesIn(parsedBody);
    const foreign = messages.filter((message) => this.#isForAnother(message));
    const body = Array.isArray(parsedBody)
      ? parsedBody.map((one) => this.#unmarked(one))
      : this.#unmarked(parsedBody);
    const response = await super.handle(request, body, authInfo);
    if (!response.ok) {
      return response;
    }
    if (request.method === 'DELETE') {
      await sessions.remove(this.id);
      await bus.publish(this.#topic, { ended: true });
    }
    const level = messages.findLast(({ method }) => method === 'logging/setLevel')?.params?.level as string;
    if (logLevels.includes(level)) {
      this.#logLevel = level;
      await sessions.setLogLevel(this.id, level);
    }
    await Promise.all(foreign.map((message) => bus.publish(this.#topic, { message })));
    return response;
  }

  async #receive(relayed: Relayed): Promise<void> {
    if ('ended' in relayed) {
      await this.end();
    } else if (!this.#isForAnother(relayed.message)) {
      await this.#replay(this.#unmarked(relayed.message));
    }
  }

  #isForAnother(message: Partial<Message>): boolean {
    return message.method === undefined
      ? !this.#isOwnAnswer(message)
      : isCancellation(message) && !this.isRunning(message.params?.requestId);
  }

  #isOwnAnswer({ method, id }: Partial<Message>): boolean {
    return method === undefined && typeof id === 'string' && id.startsWith(this.#mark);
  }

  #marked(message: JSONRPCMessage): JSONRPCMessage {
    if ('method' in message && 'id' in message) {
      return { ...message, id: `${this.#mark}${message.id}` };
    }
    if ('method' in message && message.method === 'notifications/cancelled') {
      return {
        ...message,
        params: { ...message.params, requestId: `${this.#mark}${message.params?.requestId}` },
      };
    }
    return message;
  }

  #unmarked(sent: unknown): unknown {
    const message = Object(sent);
    return this.#isOwnAnswer(message)
      ? { ...message, id: Number(message.id.slice(this.#mark.length)) }
      : sent;
  }

  /** Hands the server a message that the client sent to another replica, and drops the reply. */
  async #replay(message: unknown, authInfo?: AuthInfo): Promise<void> {
    const headers = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-session-id': this.id,
    };
    const request = new Request('http://replica.invalid/', { method: 'POST', headers });
    await (await super.handle(request, message, authInfo)).text();
  }
}
