// Checks a call's input against the route's schema.

import { RequestError } from '../error/error.ts';
import { describeIssues } from '../schema/issues.ts';
import type { Run } from './run.ts';

const deepestInput = 128;

/** Sets the run's props. */
export async function checkInput(run: Run): Promise<void> {
  const { route, call } = run;
  if (call.props) {
    run.props = call.props;
    return;
  }
  const input = call.input === undefined ? {} : call.input;
  if (isDeeper(input, deepestInput)) {
    throw new RequestError('invalid-input', `Invalid arguments: nested more than ${deepestInput} deep.`);
  }
  const checked = route.input ? await route.input.check(input) : { value: input };
  if (checked.issues) {
    throw new RequestError('invalid-input', `Invalid arguments: ${describeIssues(checked.issues)}`);
  }
  run.props = {
    input: call.fixedInput ? { ...call.fixedInput, ...(checked.value as object) } : checked.value,
  };
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) {
    return false;
  }
  return levels === 0 || Object.values(value).some((member) => isDeeper(member, levels - 1));
}
