// The exports of mcp/<server>.handler.mjs. Importing them loads nothing else, and starts nothing.

import type { AgentActor } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { Entry } from '../artifact/entry.ts';
import type { Service } from '../mcp/service.ts';
import type { Mount } from './mount.ts';

/** mounted.d.mts says the same to the user. */
export interface Mounted {
  fetch(request: Request, options?: { actor?: AgentActor | null }): Promise<Response>;
  close(): Promise<void>;
}

export function mounted(entry: Entry, load: (artifact: Artifact) => Promise<Service>): Mounted {
  let mounting: Promise<Mount> | undefined;
  let closing: Promise<void> | undefined;
  return {
    async fetch(request, options) {
      if (closing && !mounting) {
        return Response.json({ error: 'The server is closed.' }, { status: 503 });
      }
      if (!mounting) {
        mounting = import('./mount.ts').then(({ mount }) => mount(entry, load));
        // The next request tries again.
        mounting.catch(() => {
          mounting = undefined;
        });
      }
      return (await mounting).fetch(request, options?.actor ?? undefined);
    },
    close() {
      closing ??= Promise.resolve(mounting).then(
        (mount) => mount?.close(),
        () => {},
      );
      return closing;
    },
  };
}
