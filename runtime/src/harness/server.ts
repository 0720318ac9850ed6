// The part of the harness that needs the server SDK, which only a project with a server installs.

import type { AgentActor } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import { pointAtHelper } from '../document/pointer.ts';
import { authInfoOf } from '../mcp/actor.ts';
import { serviceOf } from '../mcp/server.ts';
import type { Additions, Service } from '../mcp/service.ts';
import { loadFactory } from '../serve/custom.ts';
import { connect, type Handover } from '../serve/handover.ts';
import { expand } from '../uri/template.ts';

/** The clients of one server hear of each other's changes. */
const services = new WeakMap<Artifact, Service>();

const additions: Additions = {
  onDocument: async (_ctx, document, routeId) => pointAtHelper(routeId, document),
  onTaskDocument: (_meta, document, routeId) => void pointAtHelper(routeId, document),
};

/** Opens one connection, as the stdio transport does. */
export async function serve(
  artifact: Artifact,
  send: (message: object) => void,
  actor?: AgentActor,
): Promise<Handover> {
  const { name } = artifact.entry;
  const service =
    services.get(artifact) ??
    (artifact.routes.has(`entry:${name}`)
      ? await loadFactory(artifact)
      : serviceOf(artifact, undefined, additions));
  services.set(artifact, service);
  const authInfo = actor && authInfoOf(actor);
  return connect(
    {
      createServer: (connection) =>
        service.createServer({ ...connection, context: { ...connection.context, authInfo } }),
    },
    { send, warn: (problem) => console.error(`${name}: ${problem}`), answered: [] },
  );
}

/** The URI that a client would read to give a resource this input. */
export function uriOf({ config }: RouteContract, input: unknown): string {
  const { uri, uriTemplate } = config as ResourceConfig;
  return uriTemplate === undefined ? (uri as string) : expand(uriTemplate, (input ?? {}) as JsonObject);
}
