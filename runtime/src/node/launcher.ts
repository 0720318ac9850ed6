// What a module that Node loads before the entry may add. A host loads none. `routec dev` and `routec hook`
// load dev/launcher.ts, so they run the very files that ship.

import type { IncomingHttpHeaders } from 'node:http';
import type { Table } from '../artifact/entry.ts';
import type { Additions } from '../mcp/service.ts';
import type { Platform } from '../platform/platform.ts';

export interface Launcher extends Additions, Pick<Platform, 'onFault'> {
  /** May change a table that has just been read. */
  onTable?(table: Table): void;
  /** Says why an HTTP request is refused, if it is. */
  refusalOf?(headers: IncomingHttpHeaders): string | undefined;
  /** Is given the way to stop an HTTP server. */
  onHttp?(stop: () => void): void;
}

export const launcher: Launcher = Reflect.get(globalThis, Symbol.for('routec.launcher')) ?? {};
