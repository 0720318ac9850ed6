// The HTTP server: where it listens, which requests it lets in, its health and its draining.

import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  localhostAllowedHostnames,
  validateHostHeader,
  validateOriginHeader,
} from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import { messageOf, RequestError } from '../error/error.ts';
import type { Service } from '../mcp/service.ts';
import { launcher } from '../node/launcher.ts';
import { checkStoreIsChosen } from '../state/cluster.ts';
import { allowPage, answerPreflight, anyOrigin, isPreflight } from './cors.ts';
import type { HttpOptions } from './options.ts';
import { probesOf } from './probes.ts';
import { drain, isCall, tracedHandlerOf, warningsOf } from './serving.ts';

/** The part of a drain in which a server that is probed goes on taking requests. */
const unreadyShare = 0.2;
/** Longer than the 60 s after which common load balancers drop an idle connection, so that they go first. */
const keepAliveTimeout = 65_000;

/** Serves until `stopped` resolves and the calls in flight have drained. */
export async function serveHttp(
  artifact: Artifact,
  service: Service,
  options: HttpOptions,
  stopped: Promise<void>,
): Promise<void> {
  const { name } = artifact.entry;
  const onerror = warningsOf(name);
  const handler = await tracedHandlerOf(artifact, service, { stateless: options.stateless, onerror });
  const handle = toNodeHandler({ fetch: (request) => handler.fetch(request) }, { onerror });
  const allowed = [...localhostAllowedHostnames(), urlHost(options.host), ...options.allowedHosts];
  const calls = new Set<ServerResponse>();
  const probes = probesOf(artifact);

  const server = createServer({ keepAliveTimeout }, (request, response) => {
    // A probe comes with the container's own address as its Host, and no credentials.
    const probed = probes.answer(request.url?.split('?')[0] ?? '');
    if (probed) {
      return probed.then(({ code, body }) => reply(response, code, body));
    }
    if (probes.phase !== 'serving') {
      // The client's next request then finds another replica.
      response.setHeader('connection', 'close');
    }
    const isAllowedPage = allowPage(request, response, options.corsOrigins);
    const refusal = refusalOf(request, allowed, isAllowedPage);
    if (refusal) {
      return reply(response, 403, { jsonrpc: '2.0', error: { code: -32000, message: refusal }, id: null });
    }
    if (isAllowedPage && isPreflight(request)) {
      return answerPreflight(request, response);
    }
    if (isCall(request.method, request.headers['mcp-method'])) {
      calls.add(response);
      response.on('close', () => calls.delete(response));
    } else {
      flushHeadersEarly(response);
    }
    return handle(request, response);
  });

  const { address, port } = await listen(server, options, artifact, handler.isGuarded);
  console.error(`${name}: listening on http://${urlHost(address)}:${port}/mcp`);

  await stopped;
  const { drainMs, unreadyMs = probes.isWatched ? drainMs * unreadyShare : 0 } = options;
  if (unreadyMs > 0) {
    probes.phase = 'unready';
    console.error(`${name}: /readyz now fails, and the port closes in ${unreadyMs / 1000} s`);
    // A task that began now might be cut off, and another replica can take it.
    await Promise.all([delay(unreadyMs), service.drain?.(0)]);
  }
  probes.phase = 'draining';
  server.close();
  await drain({ name, service, handler, calls }, Math.max(drainMs - unreadyMs, 0));
  server.closeAllConnections();
}

async function listen(
  server: Server,
  options: HttpOptions,
  artifact: Artifact,
  isGuarded: boolean,
): Promise<AddressInfo> {
  const { host, port } = options;
  try {
    const { address } = await lookup(host);
    const beyondLoopback = !/^(127\.|::1$)/.test(address);
    if (!isGuarded && !options.allowUnauthenticated && beyondLoopback) {
      throw new Error(
        'other machines could call every tool. Add an auth.ts, set ROUTEC_HTTP_TOKEN, or pass --allow-unauthenticated',
      );
    }
    if (!isGuarded && options.corsOrigins.includes(anyOrigin)) {
      throw new Error(
        "with --cors-origin '*', any web page could call every tool. Add an auth.ts, set ROUTEC_HTTP_TOKEN, or name the origin",
      );
    }
    checkStoreIsChosen(artifact, beyondLoopback);
    await once(server.listen(port, address), 'listening');
  } catch (error) {
    throw new RequestError('cannot-listen', `cannot listen on ${urlHost(host)}:${port}: ${messageOf(error)}`);
  }
  return server.address() as AddressInfo;
}

/** Stops a web page from reaching the server through a name that it controls, or from its own origin. */
function refusalOf(
  { headers }: IncomingMessage,
  allowed: string[],
  isAllowedPage: boolean,
): string | undefined {
  const refusal = launcher.refusalOf?.(headers);
  if (refusal) {
    return refusal;
  }
  const host = validateHostHeader(headers.host, allowed);
  if (!host.ok) {
    return `${host.message}. Start the server with --allowed-host to accept it.`;
  }
  const origin = validateOriginHeader(headers.origin, allowed);
  if (!origin.ok && !isAllowedPage) {
    return `${origin.message}. Start the server with --allowed-host to accept it, or with --cors-origin for a web page.`;
  }
  return undefined;
}

/** A stream may have nothing to say for a long time, and its client waits for the headers. */
function flushHeadersEarly(response: ServerResponse): void {
  const { writeHead } = response;
  response.writeHead = (...args: unknown[]) => {
    Reflect.apply(writeHead, response, args);
    response.flushHeaders();
    return response;
  };
}

function urlHost(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
