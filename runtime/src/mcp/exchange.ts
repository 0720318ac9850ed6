// One MCP request as the request path sees it: who is calling, and the client's facilities.

import type { AgentActor, AgentClient, AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import type {
  Implementation,
  InputRequiredResult,
  Server,
  ServerContext,
  ServerEvent,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import { platform } from '../platform/platform.ts';
import type { Call } from '../request/call.ts';
import { invoke } from '../request/invoke.ts';
import { actorOf } from './actor.ts';
import type { Catalog } from './catalog.ts';
import { askDirectly, questionsOf } from './questions.ts';
import { forRevision } from './revisions.ts';
import { firstRoot } from './roots.ts';
import { Round, type RoundsCodec } from './rounds.ts';
import type { Additions, Connection } from './service.ts';
import { envelopeKeys } from './shapes.ts';
import type { Tasks } from './tasks/open.ts';

/** One SDK server, with what it shares with the process's others. */
export interface Served extends Pick<Additions, 'actorIn' | 'onDocument'> {
  readonly artifact: Artifact;
  readonly catalog: Catalog;
  readonly codec: RoundsCodec;
  readonly server: Server;
  readonly connection: Connection;
  readonly tasks?: Tasks;
  find(kind: 'tool' | 'prompt', name: string): RouteContract | undefined;
  announce(change: ServerEvent): void;
}

/** The deadline of a route with no `timeoutMs`, so that one that never ends is let go of. */
export const defaultTimeoutMs = 10 * 60 * 1000;
/** The same for a tool with `task: true`, whether or not its client takes tasks. */
export const taskTimeoutMs = 60 * 60 * 1000;

type Input = Pick<Call, 'input' | 'fixedInput'>;

/**
 * Runs a route, and turns its document into an MCP result, unless the route stopped to ask the client for
 * input.
 */
export async function answer<Result extends object>(
  served: Served,
  ctx: ServerContext,
  call: Input & { routeId: string },
  project: (document: AgentDocument) => Result,
): Promise<Result | InputRequiredResult> {
  const round = served.connection.context.era === 'modern' ? new Round(ctx, call) : undefined;
  const document = await invoke(served.artifact, callOf(served, ctx, call, round));
  if (served.onDocument) {
    await served.onDocument(ctx, document, call.routeId);
  }
  if (round?.isWaiting()) {
    return round.inputRequired(served.codec);
  }
  round?.throwIfUnanswerable(document);
  return forRevision(project(document), revisionOf(served, ctx), call.routeId);
}

/**
 * The client's protocol revision. Without a session it comes from the header, and no header means 2025-03-26.
 */
function revisionOf({ server, connection }: Served, ctx: ServerContext): string | undefined {
  return connection.lasting
    ? server.getNegotiatedProtocolVersion()
    : (ctx.http?.req?.headers.get('mcp-protocol-version') ?? '2025-03-26');
}

export function callOf(
  served: Served,
  ctx: ServerContext,
  { routeId, input, fixedInput }: Input & { routeId: string },
  round?: Round,
): Call {
  const { server, connection } = served;
  const { signal, _meta: meta } = ctx.mcpReq;
  // Each `when` of a listing and each open question listens to it, and all of them stop with the request.
  platform.allowListeners(signal);
  const envelope = ctx.mcpReq.envelope as JsonObject | undefined;
  const clientInfo = (envelope?.[envelopeKeys.clientInfo] as Implementation) ?? server.getClientVersion();
  const declared = envelope?.[envelopeKeys.clientCapabilities] ?? server.getClientCapabilities();
  const capabilities = (declared ?? {}) as JsonObject;
  const hasRoots =
    connection.context.era !== 'modern' && connection.transport === 'stdio' && 'roots' in capabilities;
  const root = hasRoots ? () => firstRoot(server) : undefined;
  return {
    routeId,
    surface: 'mcp',
    input,
    fixedInput,
    signal,
    defaultTimeoutMs: served.artifact.routes.get(routeId)?.config.task ? taskTimeoutMs : defaultTimeoutMs,
    observed: {
      mcp: { transport: connection.transport, clientInfo, meta, arguments: input, root },
      ...connection.observed,
    },
    actor: actorOfRequest(served, ctx),
    client: clientOf(served, ctx, capabilities, round),
    round,
    onceAvailable: connection.onceAvailable,
    progress: meta?.progressToken === undefined ? undefined : progressOf(ctx, meta.progressToken),
  };
}

/** The actor of a request or, without `ctx`, the actor that opened the connection. */
export function actorOfRequest({ connection, actorIn }: Served, ctx?: ServerContext): AgentActor | undefined {
  const acted = ctx && connection.transport === 'stdio' ? actorIn?.(ctx) : undefined;
  return acted ?? actorOf(ctx?.http?.authInfo ?? connection.context.authInfo);
}

function clientOf(served: Served, ctx: ServerContext, capabilities: JsonObject, round?: Round): AgentClient {
  return {
    capabilities,
    ...questionsOf(
      round
        ? (question) => round.ask(question, capabilities)
        : askDirectly(served.server, served.connection, ctx),
    ),
    log: (level, data) => ctx.mcpReq.log(level, data).catch(unheard),
    ...announcerOf(served),
  };
}

export function announcerOf({
  announce,
}: Pick<Served, 'announce'>): Pick<AgentClient, 'notifyResourceUpdated' | 'notifyListChanged'> {
  return {
    notifyResourceUpdated: (uri) => announce({ kind: 'resource_updated', uri }),
    notifyListChanged: (list) => announce({ kind: `${list}_list_changed` }),
  };
}

function progressOf(ctx: ServerContext, progressToken: string | number): Call['progress'] {
  let last = Number.NEGATIVE_INFINITY;
  return async ({ completed, total, message }: AgentProgress) => {
    // The protocol requires progress to rise with each notification.
    if (completed > last) {
      last = completed;
      const params = { progressToken, progress: completed, total, message };
      await ctx.mcpReq.notify({ method: 'notifications/progress', params }).catch(unheard);
    }
  };
}

/** A client that has gone away is no reason to fail the route that was telling it something. */
function unheard(): void {}
