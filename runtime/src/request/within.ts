// The steps inside a request, in their order.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { Precondition, ToolRouteProps, UnavailableReason, When } from 'agent-bundle';
import { imported } from '../artifact/imported.ts';
import { decode } from '../document/decode.ts';
import { documentOf, plainDocument } from '../document/document.ts';
import { isJsx } from '../document/element.ts';
import { isMarked, unmark } from '../document/marked.ts';
import { passedDocument } from '../document/passed.ts';
import { RequestError } from '../error/error.ts';
import { describeIssues } from '../schema/issues.ts';
import type { Schema } from '../schema/schema.ts';
import { reporterOf } from './before.ts';
import { checkInput } from './input.ts';
import { refusalOf } from './precondition.ts';
import { withSignal } from './props.ts';
import type { Run } from './run.ts';

export function checkWhen(run: Run): Promise<void> | undefined {
  return run.route.module.when ? refuseIfHidden(run) : undefined;
}

async function refuseIfHidden(run: Run): Promise<void> {
  if (await isAvailable(run)) {
    return;
  }
  const declared = run.route.module.unavailableReason as UnavailableReason | undefined;
  const reason = typeof declared === 'function' ? await declared(run.request()) : declared;
  throw new RequestError('unavailable', reason ?? `${run.contract.id} is not available now.`);
}

export async function isAvailable({ route: { module }, request }: Run): Promise<boolean> {
  return module.when === undefined || Boolean(await (module.when as When)(request()));
}

/** For the input that had to wait for `when`. */
export function checkInputLate(run: Run): Promise<void> | undefined {
  if (run.props) {
    return undefined;
  }
  run.call.onceAvailable?.();
  return checkInput(run).then(() => run.request().signal.throwIfAborted());
}

export function prepareProps(run: Run): void {
  if (typeof run.route.module.default !== 'function') {
    throw new RequestError('load-failed', `The default export of ${run.contract.source} is not a function.`);
  }
  run.props = withSignal(run.props as object, run.request);
}

export function checkPrecondition(run: Run): Promise<void> | undefined {
  return run.route.module.precondition ? refuseIfUnmet(run) : undefined;
}

async function refuseIfUnmet({ route: { module }, contract, props }: Run): Promise<void> {
  const reason = refusalOf(await (module.precondition as Precondition)(props as ToolRouteProps), contract.id);
  if (reason) {
    throw new RequestError('precondition-failed', reason);
  }
}

export async function callRoute(run: Run): Promise<void> {
  run.call.onRun?.();
  run.result = await (run.route.module.default as (props: unknown) => unknown)(run.props);
}

export function makeDocument(run: Run): Promise<void> | undefined {
  if (!isJsx(run.result)) {
    run.document = isMarked(run.result) ? passedDocument(unmark(run.result)) : plainDocument(run.result);
    return undefined;
  }
  return render(run, run.result).then((document) => {
    run.document = document;
  });
}

export async function render(run: Run, element: unknown): Promise<AgentDocument> {
  const { entry } = run.artifact;
  const progress = reporterOf(run);
  if (!entry.render) {
    // With no JSX in the entry, these are calls such as `Agent.Error({…})`, which need no React.
    return decode(element, progress);
  }
  return (await imported(entry.render)).render(element, { lifetime: run.lifetime, progress });
}

export function checkResult(run: Run): Promise<void> | undefined {
  const schema = run.route.result;
  if (!schema || run.document.status !== 'success') {
    return undefined;
  }
  return conformed(schema, run.result, run.document).then((document) => {
    run.document = document;
  });
}

/** The schema's output becomes the document's value, so defaults are in and unknown keys are out. */
export async function conformed(
  schema: Schema,
  result: unknown,
  document: AgentDocument,
  subject = 'The result',
): Promise<AgentDocument> {
  const checked = await schema.check(typeof result === 'string' ? result : document.value);
  if (checked.issues) {
    const problem = describeIssues(checked.issues);
    throw new RequestError('invalid-result', `${subject} does not match resultSchema: ${problem}`);
  }
  const { value } = checked;
  return isJsx(result) || isMarked(result) || typeof result === 'string'
    ? { ...document, value }
    : documentOf(value === undefined ? [] : [{ kind: 'json', value }], value);
}
