// tools/list and tools/call.

import {
  type Implementation,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import { isRefusal, reportFault } from '../request/fault.ts';
import { lacksScopes } from '../request/granted.ts';
import { withRequest } from '../request/invoke.ts';
import { isAvailable } from '../request/within.ts';
import { listedOutputSchema } from './catalog.ts';
import { answer, callOf, type Served } from './exchange.ts';
import { toolResult } from './project.ts';
import { contentResult, dropsContent, toolsFor } from './readers.ts';
import { callerOf, permitted } from './scopes.ts';
import { envelopeKeys, isObject } from './shapes.ts';

/** One slow `when` must not hold up the whole list. */
const whenTimeoutMs = 10_000;

export function serveTools(served: Served): void {
  const { server, catalog } = served;

  server.setRequestHandler('tools/list', async (_request, ctx) => {
    // Scopes come first, so that no code loads for a tool that they hide.
    const gated = permitted(served, ctx, catalog.gated, (name) => served.find('tool', name));
    const shown = await Promise.all(gated.map((name) => isShown(served, ctx, name)));
    const hidden = new Set(gated.filter((_name, index) => !shown[index]));
    const available = catalog.tools.filter(({ name }) => !hidden.has(name));
    const tools = permitted(served, ctx, available, ({ name }) => served.find('tool', name));
    return { tools: toolsFor(clientName(served, ctx), tools) };
  });

  server.setRequestHandler('tools/call', ({ params }, ctx) => {
    const tool = findRoute(served, 'tool', params.name);
    if (tool.config.task && served.tasks?.isWanted(ctx) && !isRefused(served, ctx, tool)) {
      const call = callOf(served, ctx, { routeId: tool.id, input: params.arguments });
      return served.tasks.start(ctx, call, needsContent(served, ctx, tool));
    }
    return answer(served, ctx, { routeId: tool.id, input: params.arguments }, (document) =>
      needsContent(served, ctx, tool)
        ? server.projectCallToolResult(contentResult(toolResult(document, tool), document.value), undefined)
        : server.projectCallToolResult(toolResult(document, tool), listedOutputSchema(tool)),
    );
  });
}

/** A call whose headers or scopes have failed their check gets its refusal at once, and no task. */
function isRefused(served: Served, ctx: ServerContext, tool: RouteContract): boolean {
  return served.connection.onceAvailable !== undefined || lacksScopes(callerOf(served, ctx), tool);
}

/**
 * Whether the value must move into the content. Not if the client shows the tool's App, which reads
 * `structuredContent`.
 */
function needsContent(served: Served, ctx: ServerContext, tool: RouteContract): boolean {
  if (!dropsContent(clientName(served, ctx), ctx.mcpReq._meta)) {
    return false;
  }
  const { extensions } = callOf(served, ctx, { routeId: tool.id }).client?.capabilities ?? {};
  return !(tool.config.app && isObject(extensions) && 'io.modelcontextprotocol/ui' in extensions);
}

/** With no session, a client of the handshake revisions names itself only in `User-Agent`. */
function clientName({ server }: Served, ctx: ServerContext): string | undefined {
  const envelope = ctx.mcpReq.envelope as JsonObject | undefined;
  const clientInfo = (envelope?.[envelopeKeys.clientInfo] as Implementation) ?? server.getClientVersion();
  return clientInfo?.name ?? ctx.http?.req?.headers.get('user-agent')?.split('/')[0];
}

export function findRoute(served: Served, kind: 'tool' | 'prompt', name: string): RouteContract {
  const route = served.find(kind, name);
  if (!route) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown ${kind}: ${name}`);
  }
  return route;
}

/** A tool whose `when` cannot be answered is hidden, and the others are still listed. */
async function isShown(served: Served, ctx: ServerContext, name: string): Promise<boolean> {
  const routeId = findRoute(served, 'tool', name).id;
  const call = { ...callOf(served, ctx, { routeId }), defaultTimeoutMs: whenTimeoutMs };
  try {
    return await withRequest(served.artifact, call, isAvailable);
  } catch (error) {
    if (!isRefusal(error)) {
      reportFault(call, error);
    }
    return false;
  }
}
