// A server inside someone else's HTTP server. The process is theirs: its signals, its streams and its end.

import type { AgentActor } from '@agent-bundle/runtime';
import { DEFAULT_MAX_REQUEST_BODY_SIZE, readRequestBody } from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import type { Entry } from '../artifact/entry.ts';
import { isActor } from '../mcp/actor.ts';
import type { Service } from '../mcp/service.ts';
import { errorResponse } from '../mcp/session.ts';
import { instrument, openArtifact } from '../node/open.ts';
import { checkStoreIsChosen } from '../state/cluster.ts';
import { probesOf } from './probes.ts';
import { drain, isCall, type Serving, tracedHandlerOf, warningsOf } from './serving.ts';
import { defaultDrainSeconds, missingEnvironment } from './settings.ts';

export interface Mount {
  fetch(request: Request, actor?: AgentActor): Promise<Response>;
  close(): Promise<void>;
}

const bodyWasRead =
  'The request has lost its body. After express.json(), pass req.body as the third argument of the Node handler.';

export async function mount(entry: Entry, load: (artifact: Artifact) => Promise<Service>): Promise<Mount> {
  const artifact = openArtifact(entry);
  try {
    const missing = missingEnvironment(artifact);
    if (missing) {
      throw new Error(missing);
    }
    // Where the server around this one listens is not known.
    checkStoreIsChosen(artifact, false);
    await instrument(artifact);
    const service = await load(artifact);
    const stateless = process.env.ROUTEC_STATELESS === '1';
    const options = { stateless, anyPath: true, onerror: warningsOf(entry.name) };
    return mountOf(artifact, service, await tracedHandlerOf(artifact, service, options));
  } catch (error) {
    await artifact.close();
    throw error;
  }
}

function mountOf(artifact: Artifact, service: Service, handler: Serving['handler']): Mount {
  const probes = probesOf(artifact);
  const calls = new Set<Request>();
  const answer = async (request: Request, actor?: AgentActor) => {
    const read = request.method === 'POST' ? await withBody(request) : request;
    return 'status' in read ? read : handler.fetch(read, actor);
  };
  return {
    async fetch(request, actor) {
      const { pathname } = new URL(request.url);
      const probed = await probes.answer(pathname.slice(pathname.lastIndexOf('/')));
      if (probed) {
        return Response.json(probed.body, { status: probed.code });
      }
      if (probes.phase !== 'serving') {
        return errorResponse(503, -32000, 'The server is shutting down.');
      }
      if (actor !== undefined && !isActor(actor)) {
        throw new TypeError(`${artifact.entry.name}: an actor needs an id, a string that is not empty.`);
      }
      if (isCall(request.method, request.headers.get('mcp-method'))) {
        calls.add(request);
      }
      const ended = () => void calls.delete(request);
      try {
        return followed(await answer(request, actor), request.method === 'GET', ended);
      } catch (error) {
        ended();
        throw error;
      }
    },
    async close() {
      probes.phase = 'draining';
      await drain({ name: artifact.entry.name, service, handler, calls }, defaultDrainSeconds * 1000);
      await artifact.close();
    },
  };
}

/** Holds a body to the limit of a server that runs by itself, whatever the framework would let through. */
async function withBody(request: Request): Promise<Request | Response> {
  const { url, method, headers, signal } = request;
  if (request.bodyUsed || (request.body === null && Number(headers.get('content-length')) > 0)) {
    throw new TypeError(bodyWasRead);
  }
  const read = await readRequestBody(request);
  return read.tooLarge
    ? errorResponse(413, -32000, `The request body is longer than ${DEFAULT_MAX_REQUEST_BODY_SIZE} bytes.`)
    : new Request(url, { method, headers, signal, body: read.text });
}

/**
 * Calls `ended` when a response is complete. A stream that may stay silent begins with an SSE comment, as
 * Node sends no headers before the first byte.
 */
function followed(response: Response, isQuiet: boolean, ended: () => void): Response {
  if (!response.headers.get('content-type')?.startsWith('text/event-stream') || !response.body) {
    ended();
    return response;
  }
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
    start: (stream) => (isQuiet ? stream.enqueue(new TextEncoder().encode(':\n\n')) : undefined),
  });
  response.body.pipeTo(writable).then(ended, ended);
  return new Response(readable, { status: response.status, headers: response.headers });
}
