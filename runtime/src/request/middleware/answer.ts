// The document for what middleware returned.

import type { AgentDocument } from '@agent-bundle/runtime';
import { imported } from '../../artifact/imported.ts';
import { loadRoute } from '../../artifact/load.ts';
import { decode } from '../../document/decode.ts';
import { plainDocument, toJson } from '../../document/document.ts';
import { isJsx } from '../../document/element.ts';
import { isMarked, unmark } from '../../document/marked.ts';
import { passedDocument } from '../../document/passed.ts';
import type { CurrentRequest } from '../current.ts';
import type { Lifetime } from '../lifetime.ts';
import type { Run } from '../run.ts';
import { conformed } from '../within.ts';
import { copiedDocument, isDocument, withValue } from './copy.ts';
import { documentBehind, isWaiting, type Outcome } from './outcome.ts';

export interface Answering {
  readonly run: Run;
  readonly request: CurrentRequest;
  readonly source: string;
  /** What `next()` gave, if it has. */
  readonly inner?: Outcome;
  /**
   * Used in place of the request's own lifetime, so that middleware can still render a result after a time-out.
   */
  readonly givenUp: Lifetime;
}

export async function documentFor(answering: Answering, returned: unknown): Promise<AgentDocument> {
  const { run, source, inner } = answering;
  const untouched = documentBehind(run, returned);
  if (untouched) {
    return untouched;
  }
  const document = await read(answering, returned);
  const hasSchema = run.contract.outputSchema && !run.call.completion;
  if (!hasSchema || document.status === 'error' || isWaiting(run, document)) {
    return document;
  }
  // The route's own value is not checked again, as the schema's transforms would run twice.
  const passed = inner?.document.status === 'success' ? inner.document.value : undefined;
  if (passed !== undefined && toJson(passed) === toJson(document.value)) {
    return document;
  }
  const { result: schema } = await loadRoute(run.artifact, run.call.routeId);
  const checked = schema ? await conformed(schema, returned, document, `The result of ${source}`) : document;
  return isDocument(returned) ? withValue(document, checked.value) : checked;
}

async function read(answering: Answering, returned: unknown): Promise<AgentDocument> {
  if (isJsx(returned)) {
    return render(answering, returned);
  }
  if (isDocument(returned)) {
    return copiedDocument(returned, answering.inner?.document);
  }
  return isMarked(returned) ? passedDocument(unmark(returned)) : plainDocument(returned);
}

async function render({ run, request, givenUp }: Answering, element: unknown): Promise<AgentDocument> {
  const { entry } = run.artifact;
  const progress: NonNullable<Run['call']['progress']> = (report) =>
    run.isOver ? undefined : run.call.progress?.(report);
  if (!entry.render) {
    // With no JSX in the entry, these are calls such as `Agent.Error({…})`, which need no React.
    return decode(element, progress);
  }
  if (!entry.untracked) {
    // For `useAgent()`. If the request cannot open, only a component that asks for it fails.
    await request.open?.().catch(() => {});
  }
  return (await imported(entry.render)).render(element, { lifetime: givenUp, progress });
}
