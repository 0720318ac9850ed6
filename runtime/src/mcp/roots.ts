// A client's first root, as its workspace. It is asked for once, and again after the client says it changed.

import type { Server } from '@modelcontextprotocol/server';
import { platform } from '../platform/platform.ts';

const patienceMs = 5000;
const asked = new WeakMap<Server, Promise<string | undefined>>();

/** Never rejects. Only the handshake revisions let a server ask for roots outside a route's own questions. */
export function firstRoot(server: Server): Promise<string | undefined> {
  const root = asked.get(server) ?? ask(server);
  asked.set(server, root);
  return root;
}

async function ask(server: Server): Promise<string | undefined> {
  server.setNotificationHandler('notifications/roots/list_changed', () => void asked.delete(server));
  try {
    const { roots } = await server.request({ method: 'roots/list' }, { timeout: patienceMs });
    return roots[0] && platform.pathOf(roots[0].uri);
  } catch {
    asked.delete(server);
    return undefined;
  }
}
