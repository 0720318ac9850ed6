// What a server does differently when `routec dev` starts it. The artifact is the same either way.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { ServerContext } from '@modelcontextprotocol/server';

/** A client negotiates once, so under `routec dev` a server declares the lists that the next edit may fill. */
export const underDev = process.env.ROUTEC_DEV === '1';

/** Sends the Workbench, which asks for it, the document that a result is projected from. */
export async function showDocument(ctx: ServerContext, document: AgentDocument): Promise<void> {
  const meta = ctx.mcpReq._meta;
  if (meta?.['routec/document']) {
    const params = { progressToken: meta.progressToken, document };
    await ctx.mcpReq.notify({ method: 'notifications/routec/document', params });
  }
}
