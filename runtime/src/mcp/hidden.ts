// The SDK checks a call's `Mcp-Param-*` headers before any handler runs, and its complaint names a property
// of the tool. A caller from whom `when` hides the tool must get the ordinary refusal instead.

import { type AuthInfo, createMcpHandler } from '@modelcontextprotocol/server';
import { RequestError } from '../error/error.ts';
import type { Service } from './service.ts';

const headerMismatch = -32020;

/** Gives the response to send in place of the SDK's 400. */
export async function unlessHidden(
  service: Service,
  request: Request,
  options: { authInfo?: AuthInfo; parsedBody: unknown },
  complaint: Response,
): Promise<Response> {
  const { method, params } = (options.parsedBody ?? {}) as { method?: string; params?: { name?: string } };
  if (method !== 'tools/call' || !service.gated?.includes(params?.name ?? '')) {
    return complaint;
  }
  const { error } = (await complaint.clone().json()) as { error?: { code: number } };
  if (error?.code !== headerMismatch) {
    return complaint;
  }
  let isShown = false;
  const onceAvailable = () => {
    isShown = true;
    throw new RequestError('invalid-input', 'The headers and the arguments disagree.');
  };
  const handler = createMcpHandler((context) =>
    service.createServer({ transport: 'http', lasting: false, context, onceAvailable }),
  );
  const response = await handler.fetch(request, options);
  // Read the whole body before looking at `isShown`. If `when` logs, the response begins before `when` has
  // returned.
  const body = await response.arrayBuffer();
  return isShown ? complaint : new Response(body, response);
}
