// A failure of the replicas' store outside a route, where no middleware could mask it.

import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { messageOf } from '../error/error.ts';
import { platform } from '../platform/platform.ts';

/** The cause may name the database's host or role, so only the operator is told it. */
export function withheld(error: unknown): never {
  platform.warn(`A request cannot be served. ${messageOf(error)}`);
  throw new ProtocolError(ProtocolErrorCode.InternalError, 'The server cannot reach its store. Try again.');
}
