// All that a program does differently under `routec dev`, `routec hook` and `routec call --actor`. Those give
// this file to Node with `--import`. No artifact holds it. It gets its own copy of each module that it imports.

import type { AgentActor } from '@agent-bundle/runtime';
import { pointAtHelper } from '../document/pointer.ts';
import type { Launcher } from '../node/launcher.ts';
import { note } from './notes.ts';

const { ROUTEC_TRIAL: trial = '', ROUTEC_DEV_KEY: key } = process.env;

// Programs that a route starts inherit neither the key nor this file.
delete process.env.ROUTEC_DEV_KEY;
process.execArgv = process.execArgv.filter((flag) => flag !== `--import=${import.meta.url}`);

const inTrial: Launcher = {
  // Changing the build's id changes the socket's address, so a trial never talks to a host's processes.
  onTable(table) {
    table.build += trial;
  },
  // The Workbench and `routec call --actor` act as a caller.
  actorIn: (ctx) => ctx.mcpReq._meta?.['routec/actor'] as AgentActor | undefined,
  onFault: (routeId, description) => note({ fault: { routeId, description } }),
};

const devServer: Launcher = {
  // A client negotiates once, so the server declares the lists that the next edit may fill.
  capabilities: {
    prompts: { listChanged: true },
    resources: { listChanged: true, subscribe: true },
    completions: {},
  },
  // The Workbench shows the document too, beside the MCP result that is made from it.
  async onDocument(ctx, document, routeId) {
    pointAtHelper(routeId, document);
    const meta = ctx.mcpReq._meta;
    if (meta?.['routec/document']) {
      note({ logged: meta.progressToken });
      const params = { progressToken: meta.progressToken, document };
      await ctx.mcpReq.notify({ method: 'notifications/routec/document', params });
    }
  },
  onTaskDocument(meta, document, routeId) {
    pointAtHelper(routeId, document);
    note({ logged: meta?.progressToken });
    return meta?.['routec/document'] ? { 'routec/document': document } : undefined;
  },
  refusalOf: (headers) =>
    headers['routec-dev-key'] === key
      ? undefined
      : 'This server belongs to routec dev. Use the URL that it printed.',
  // `routec dev` holds stdin open, so its end means that `routec dev` was killed.
  onHttp: (stop) => void process.stdin.on('end', stop).resume(),
};

Reflect.set(globalThis, Symbol.for('routec.launcher'), { ...inTrial, ...(key !== undefined && devServer) });
