// The document for a step that threw.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { MapError } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import { documentOf, errorDocument, errorOf } from '../document/document.ts';
import { isJsx } from '../document/element.ts';
import { isMarked, unmark } from '../document/marked.ts';
import { passedDocument } from '../document/passed.ts';
import { messageOf, RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import type { Call } from './call.ts';
import { describeFault, isRefusal, reportFault } from './fault.ts';
import type { Run } from './run.ts';
import { render } from './within.ts';

/**
 * Gives a throw to the route's `mapError`, and makes a document of its answer. If there is none, it throws
 * the error again.
 */
export async function mapError(run: Run, error: unknown): Promise<AgentDocument> {
  const { module } = run.route;
  run.thrown = error;
  if (!module.mapError || error instanceof RequestError || run.request().signal.aborted) {
    throw error;
  }
  const mapped = await (module.mapError as MapError)(error);
  if (mapped === undefined) {
    throw error;
  }
  platform.onFault?.(run.call.routeId, describeFault(error));
  if (isMarked(mapped)) {
    return passedDocument({ ...(unmark(mapped) as object), isError: true });
  }
  return isJsx(mapped) ? asFailure(run, await render(run, mapped)) : mappedError(mapped);
}

function mappedError(mapped: unknown): AgentDocument {
  const code = (mapped as { code?: unknown } | null)?.code;
  return errorDocument(typeof code === 'string' ? code : 'route-failed', messageOf(mapped));
}

/** JSX from `mapError` is a failure even without an `Agent.Error`; then its text is the message. */
function asFailure(run: Run, document: AgentDocument): AgentDocument {
  if (errorOf(document)) {
    return document;
  }
  const [first, ...rest] = document.root.children;
  const worded = first?.kind === 'text' || first?.kind === 'markdown';
  run.showsThrown = !worded;
  const message = worded ? first.text : messageOf(run.thrown);
  const others = worded ? rest : document.root.children;
  return documentOf(
    [{ kind: 'error', code: 'route-failed', message }, ...others],
    document.value,
    document.root.metadata,
  );
}

/** For all that `mapError` did not take. A fault is also reported. */
export function failedDocument(artifact: Artifact, call: Call, error: unknown): AgentDocument {
  if (!isRefusal(error)) {
    reportFault(call, error);
  }
  const code = error instanceof RequestError ? error.code : 'route-failed';
  // The message of a mismatch names part of the schema. `when` has not run yet, so the caller may not be
  // allowed to see it.
  const isWithheld = code === 'contract-mismatch' && artifact.entry.routes[call.routeId]?.when;
  return errorDocument(code, isWithheld ? `${call.routeId} does not match its contract.` : messageOf(error));
}
