// The SDK server for generated routes. Over HTTP one is made for every request, so all that can be shared
// is made once, in `serviceOf`.

import { McpServer, type Server, type ServerEvent } from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import { wireName } from '../artifact/name.ts';
import { telemetryOf } from '../request/telemetry.ts';
import { clusterOf } from '../state/cluster.ts';
import { type Catalog, catalogOf } from './catalog.ts';
import { challengerOf } from './challenge.ts';
import { changesOf, localSubscriptions, type Subscriptions } from './changes.ts';
import { serveCompletions } from './completions.ts';
import { refuseCursors } from './cursors.ts';
import { actorOfRequest, type Served } from './exchange.ts';
import { headerDeclarer } from './headers.ts';
import { servePrompts } from './prompts.ts';
import { indexResources, mayHearOf, serveResources } from './resources.ts';
import { roundsCodec } from './rounds.ts';
import type { Additions, Service } from './service.ts';
import { TaskLoader, withoutTasks } from './tasks/open.ts';
import { serveTools } from './tools.ts';

export function serviceOf(
  artifact: Artifact,
  catalog: Catalog = catalogOf(artifact),
  additions?: Additions,
): Service {
  const { watch, announce } = changesOf(artifact);
  const cluster = clusterOf(artifact);
  const resources = indexResources(artifact);
  const declareHeaders = headerDeclarer(catalog.tools);
  const named = new Map(
    [...artifact.routes.values()].map((route) => [`${route.kind}:${wireName(route)}`, route]),
  );
  const codec = roundsCodec(cluster);
  const shared = {
    artifact,
    catalog,
    codec,
    actorIn: additions?.actorIn,
    onDocument: additions?.onDocument,
    find: (kind: string, name: string) => named.get(`${kind}:${name}`),
    announce,
  };
  const taskLoader =
    artifact.entry.tasks && new TaskLoader({ ...shared, onTaskDocument: additions?.onTaskDocument });
  return {
    watch,
    cluster,
    takeTasks: () => taskLoader?.load('http'),
    drain: async (patienceMs) => taskLoader?.drain(patienceMs),
    gated: catalog.gated,
    challenge: challengerOf(shared, resources),
    async createServer(connection) {
      const tasks = taskLoader && (await taskLoader.load(connection.transport));
      // The handlers are set on the low-level `server` inside it, not with `registerTool`.
      const product = new McpServer(catalog.serverInfo, {
        requestState: { verify: codec.verify },
        openTelemetry: telemetryOf(artifact) !== undefined,
        extensions: tasks && [tasks.extension((ctx) => actorOfRequest(served, ctx))],
      });
      const { server } = product;
      const served: Served = { ...shared, server, connection, tasks };
      declareHeaders(product, connection);
      server.registerCapabilities(tasks ? withoutTasks(catalog.capabilities) : catalog.capabilities);
      refuseCursors(server);
      serveTools(served);
      const subscribed = connection.subscriptions ?? localSubscriptions();
      if (catalog.capabilities.resources) {
        serveResources(served, resources, subscribed);
      }
      if (catalog.capabilities.prompts) {
        servePrompts(served);
      }
      if (catalog.capabilities.completions) {
        serveCompletions(served, resources);
      }
      if (connection.lasting) {
        // On 2026-07-28 the SDK filters by the client's `subscriptions/listen`.
        const wants = (uri: string) =>
          connection.context.era === 'modern' ? mayHearOf(served, resources, uri) : subscribed.has(uri);
        server.onclose = watch((change) => void notify(server, change, wants).catch(() => {}));
      }
      return product;
    },
  };
}

async function notify(server: Server, change: ServerEvent, wants: Subscriptions['has']) {
  switch (change.kind) {
    case 'tools_list_changed':
      return server.sendToolListChanged();
    case 'prompts_list_changed':
      return server.sendPromptListChanged();
    case 'resources_list_changed':
      return server.sendResourceListChanged();
    case 'resource_updated': {
      // Do not await a plain `true`, so that the notification goes out before the result of the call that
      // caused it.
      const wanted = wants(change.uri);
      return wanted === true || (await wanted) ? server.sendResourceUpdated({ uri: change.uri }) : undefined;
    }
  }
}
