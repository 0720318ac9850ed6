// Tells the operator about a failure that is not the caller's doing.

import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import type { Call } from './call.ts';

/** The codes of failures that are an ordinary answer to the caller. */
const refusals = new Set([
  'unknown-route',
  'insufficient-scope',
  'invalid-input',
  'unavailable',
  'precondition-failed',
  'cancelled',
  'input-required',
  'client-unavailable',
]);

export function isRefusal(error: unknown): boolean {
  return error instanceof RequestError && refusals.has(error.code);
}

export function reportFault(call: Pick<Call, 'routeId' | 'onFault'>, error: unknown): void {
  platform.onFault?.(call.routeId, describeFault(error));
  if (call.onFault) {
    call.onFault(error);
  } else {
    platform.warn(`${call.routeId}: ${describeFault(error)}`);
  }
}

/** An error with its stack in the source. The runtime's own frames would tell the reader nothing. */
export function describeFault(error: unknown): string {
  // A misplaced agent() is the one error of the runtime's that the user's own code throws.
  if (!(error instanceof RequestError) || error.code === 'outside-invocation') {
    return platform.describe(error);
  }
  return error.cause === undefined ? error.message : `${error.message}\n${describeFault(error.cause)}`;
}
