// Imports the two handlers of the target whose directory is the first argument.

import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const load = (name) => import(pathToFileURL(join(process.argv[2], `mcp/${name}.handler.mjs`)));
export const shop = await load('shop');
export const custom = await load('custom');

/** The process has to end by itself, so nothing of a handler may outlive its `close`. */
export function serveUntilStopped(server) {
  server.on('listening', () => console.error(`http://127.0.0.1:${server.address().port}/`));
  process.once('SIGTERM', async () => {
    await shop.close();
    console.error('shop closed');
    process.once('SIGTERM', async () => {
      await custom.close();
      server.close();
    });
  });
}
