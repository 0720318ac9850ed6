// Sessions for clients of the handshake revisions. Without one, such a client cannot be asked for input,
// cancel a call or be told of changes.

import type { AuthInfo } from '@modelcontextprotocol/server';
import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import type { Cluster } from '../state/cluster.ts';
import type { Service } from './service.ts';
import { errorResponse, Session } from './session.ts';
import { SharedSession } from './shared-session.ts';

/** Clients seldom end their sessions, so beyond this many an idle one is closed for each new one. */
const mostSessions = 2000;
/** Replicas store a client's `initialize`, which may hold its icons. */
const longestOpening = 256 * 1024;

export class Sessions {
  readonly #service: Service;
  /** In order of last use. With replicas these are copies, and closing one leaves its session open. */
  readonly #open = new Map<string, Session>();
  /** Requests that come together for another replica's session share one copy. */
  readonly #copying = new Map<string, Promise<Session>>();

  constructor(service: Service) {
    this.#service = service;
  }

  /** Answers an `initialize` with a new session. */
  async begin(request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    const cluster = await this.#service.cluster;
    const owner = authInfo?.clientId;
    const opening = cluster ? JSON.stringify(parsedBody) : '';
    if (opening.length > longestOpening) {
      return errorResponse(413, -32600, `An initialize request may have ${longestOpening} characters.`);
    }
    const session = cluster ? new SharedSession(cluster, owner) : new Session(owner);
    return this.#connected(session, request, authInfo, async () => {
      const response = await session.handle(request, parsedBody, authInfo);
      if (session.transport.sessionId !== undefined) {
        await cluster?.sessions.add(session.id, owner, opening);
      }
      return response;
    }).catch(unavailable);
  }

  async resume(id: string, request: Request, parsedBody: unknown, authInfo?: AuthInfo): Promise<Response> {
    try {
      const cluster = await this.#service.cluster;
      const session = cluster ? await this.#copyOf(cluster, id, request, authInfo) : this.#own(id, authInfo);
      if (!session) {
        return errorResponse(404, -32001, 'Session not found');
      }
      if (this.#open.delete(id)) {
        this.#open.set(id, session);
      }
      return await session.handle(request, parsedBody, authInfo);
    } catch (error) {
      return unavailable(error);
    }
  }

  async close(reason: string): Promise<void> {
    await Promise.all([...this.#open.values()].map((session) => session.close(reason)));
  }

  #own(id: string, authInfo?: AuthInfo): Session | undefined {
    const session = this.#open.get(id);
    return session?.owner === authInfo?.clientId ? session : undefined;
  }

  async #copyOf(
    cluster: Cluster,
    id: string,
    request: Request,
    authInfo?: AuthInfo,
  ): Promise<Session | undefined> {
    const owner = authInfo?.clientId;
    const known = this.#own(id, authInfo) as SharedSession | undefined;
    const finding = cluster.sessions.find(id, owner, known !== undefined);
    // If the database is down, a replica that already has a copy of the session goes on with that copy.
    const record = await (known ? finding.catch(() => ({})) : finding);
    if (!record) {
      await known?.end();
      return undefined;
    }
    if (known) {
      await known.catchUp(record, authInfo);
      return known;
    }
    const made = this.#open.get(id) ?? this.#copying.get(id);
    if (made) {
      return made;
    }
    const copy = new SharedSession(cluster, owner, id);
    const copying = this.#connected(copy, request, authInfo, () => copy.catchUp(record, authInfo))
      .then(() => copy)
      .finally(() => this.#copying.delete(id));
    this.#copying.set(id, copying);
    return copying;
  }

  /** Gives a session its server, and keeps it if `initialize` has then opened it. */
  async #connected<T>(
    session: Session,
    request: Request,
    authInfo: AuthInfo | undefined,
    initialize: () => Promise<T>,
  ): Promise<T> {
    const { id, transport, subscriptions } = session;
    const leave = session instanceof SharedSession ? await session.join() : undefined;
    transport.onclose = () => {
      leave?.();
      if (this.#open.get(id) === session) {
        this.#open.delete(id);
      }
    };
    try {
      const context = { era: 'legacy' as const, authInfo, requestInfo: request };
      const server = await this.#service.createServer({
        transport: 'http',
        lasting: true,
        context,
        subscriptions,
      });
      await server.connect(transport);
      const result = await initialize();
      if (transport.sessionId !== undefined) {
        this.#makeRoom(session.owner);
        this.#open.set(id, session);
      }
      return result;
    } finally {
      if (this.#open.get(id) !== session) {
        await transport.close();
      }
    }
  }

  /**
   * Closes idle sessions until there is room. If none can be closed, the limit is exceeded for a while, so
   * that one caller's running calls cannot lock another out.
   */
  #makeRoom(newcomer: Session['owner']): void {
    while (this.#open.size >= mostSessions) {
      const spare = spareSession([...this.#open.values()], newcomer);
      if (!spare) {
        return;
      }
      this.#open.delete(spare.id);
      void spare.transport.close();
    }
  }
}

/** The store's own failures are RequestErrors. A 404 would make the client give up a session that still exists. */
function unavailable(error: unknown): Response {
  if (!(error instanceof RequestError && error.code.startsWith('state-'))) {
    throw error;
  }
  platform.warn(`A session cannot be served. ${error.message}`);
  return errorResponse(503, -32603, 'The server cannot reach its sessions. Try again.');
}

/**
 * The session to close: the one idle longest, of the actor with the most. It is another actor's only if that
 * actor has more sessions than the newcomer.
 */
function spareSession(sessions: Session[], newcomer: Session['owner']): Session | undefined {
  const counts = new Map<Session['owner'], number>();
  for (const { owner } of sessions) {
    counts.set(owner, (counts.get(owner) ?? 0) + 1);
  }
  let spare = sessions.find(({ owner, isBusy }) => owner === newcomer && !isBusy);
  let most = counts.get(newcomer) ?? 0;
  for (const session of sessions) {
    const held = counts.get(session.owner) ?? 0;
    if (held > most && !session.isBusy) {
      spare = session;
      most = held;
    }
  }
  return spare;
}
