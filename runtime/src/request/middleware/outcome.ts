// How a call has ended so far, and what `next()` shows of that.

import type { AgentDocument, AgentElement } from '@agent-bundle/runtime';
import type { MiddlewareError, MiddlewareResult } from 'agent-bundle';
import { Agent, leaf } from '../../document/components.ts';
import { errorDocument, errorOf, shownNodes } from '../../document/document.ts';
import { RequestError } from '../../error/error.ts';
import { failedDocument } from '../failure.ts';
import { isRefusal } from '../fault.ts';
import type { Run } from '../run.ts';

export interface Outcome {
  readonly document: AgentDocument;
  /** What the user's code threw. */
  readonly cause?: unknown;
  readonly fault?: boolean;
}

export function failed({ artifact, call }: Run, error: unknown): Outcome {
  const cause = error instanceof RequestError ? error.cause : error;
  if (error instanceof RequestError && error.code === 'middleware-failed') {
    call.round?.abandon();
  }
  return { document: failedDocument(artifact, call, error), cause, fault: !isRefusal(error) };
}

/**
 * The outcome when middleware itself fails. No outer middleware may exist to mask the error, so an HTTP
 * caller is not told the cause.
 */
export function failedItself(run: Run, error: unknown): Outcome {
  const outcome = failed(run, error);
  const isTimeout = error instanceof RequestError && error.code === 'timeout';
  if (!outcome.fault || isTimeout || run.call.observed?.mcp?.transport !== 'http') {
    return outcome;
  }
  const code = errorOf(outcome.document)?.code ?? 'middleware-failed';
  return { ...outcome, document: errorDocument(code, "Middleware failed. The server's log has the cause.") };
}

/**
 * The outcome when middleware replaces the result. A failure keeps its cause, and counts as a fault until its
 * message changes.
 */
export function replaced(inner: Outcome | undefined, document: AgentDocument): Outcome {
  const [was, now] = [inner && errorOf(inner.document), errorOf(document)];
  return was && now
    ? { document, cause: inner?.cause, fault: inner?.fault && was.message === now.message }
    : { document };
}

export function isWaiting({ call }: Run, document: AgentDocument): boolean {
  return call.round ? call.round.isWaiting() : errorOf(document)?.code === 'input-required';
}

const given = new WeakMap<object, { routeId: string; document: AgentDocument }>();

/** The document behind what `next()` gave, in this call of the route or an earlier one. */
export function documentBehind({ call }: Run, result: unknown): AgentDocument | undefined {
  const found = given.get(result as object);
  return found?.routeId === call.routeId ? found.document : undefined;
}

export function resultOf(run: Run, outcome: Outcome): MiddlewareResult {
  const { document } = outcome;
  const status = isWaiting(run, document) ? 'input-required' : document.status;
  const result = { ...document, status, ...(status === 'error' && { error: errorFor(outcome) }) };
  // React takes any iterable as a child.
  Object.defineProperty(result, Symbol.iterator, { value: () => [elementOf(document)].values() });
  given.set(result, { routeId: run.call.routeId, document });
  return Object.freeze(result) as MiddlewareResult;
}

/** The `cause` of an Error is not enumerable, so no JSON of the result holds it. */
function errorFor({ document, cause, fault = false }: Outcome): MiddlewareError {
  const { code = '', message = '' } = errorOf(document) ?? {};
  const error = new RequestError(code, message, cause === undefined ? undefined : { cause });
  // Drop the stack's frames, which are all in the runtime.
  return Object.assign(error, { fault, stack: `Error: ${message}` });
}

function elementOf(document: AgentDocument): AgentElement {
  const { value, root } = document;
  return Agent.Result({ value, metadata: root.metadata, children: shownNodes(document).map(leaf) });
}
