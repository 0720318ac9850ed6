// tools/list and tools/call.

import { ProtocolError, ProtocolErrorCode, type ServerContext } from '@modelcontextprotocol/server';
import type { Capability } from '../artifact/entry.ts';
import { isRefusal, reportFault } from '../request/fault.ts';
import { isAvailable } from '../request/guards.ts';
import { withRequest } from '../request/open.ts';
import { listedOutputSchema } from './catalog.ts';
import { answer, callOf, type Served } from './exchange.ts';
import { toolResult } from './project.ts';

/** One slow `when` must not hold up the whole list. */
const whenTimeoutMs = 10_000;

export function serveTools(served: Served): void {
  const { server, catalog } = served;

  server.setRequestHandler('tools/list', async (_request, ctx) => {
    const shown = await Promise.all(catalog.gated.map((name) => isShown(served, ctx, name)));
    const hidden = new Set(catalog.gated.filter((_name, index) => !shown[index]));
    return { tools: catalog.tools.filter(({ name }) => !hidden.has(name)) };
  });

  server.setRequestHandler('tools/call', ({ params }, ctx) => {
    const tool = findRoute(served, 'tool', params.name);
    return answer(served, ctx, { routeId: tool.id, input: params.arguments }, (document) =>
      server.projectCallToolResult(toolResult(document, tool), listedOutputSchema(tool)),
    );
  });
}

export function findRoute(served: Served, kind: 'tool' | 'prompt', name: string): Capability {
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
    return await withRequest(served.artifact, call, {
      run: (route, request) => isAvailable(route, request()),
    });
  } catch (error) {
    if (!isRefusal(error)) {
      reportFault(call, error);
    }
    return false;
  }
}
