// What stands between a call and the route: its input schema, `when` and `precondition`.

import type { AgentRequest } from '@agent-bundle/runtime';
import type { Precondition, ToolRouteProps, UnavailableReason, When } from 'agent-bundle';
import type { Route } from '../artifact/load.ts';
import { describeIssues } from '../schema/issues.ts';
import type { Call } from './call.ts';
import { RequestError } from './error.ts';
import { refusalOf } from './precondition.ts';

const deepestInput = 128;

export async function checkInput(route: Route, call: Call): Promise<unknown> {
  const input = call.input === undefined ? {} : call.input;
  if (isDeeper(input, deepestInput)) {
    throw new RequestError('invalid-input', `Invalid arguments: nested more than ${deepestInput} deep.`);
  }
  const checked = route.input ? await route.input.check(input) : { value: input };
  if (checked.issues) {
    throw new RequestError('invalid-input', `Invalid arguments: ${describeIssues(checked.issues)}`);
  }
  return call.fixedInput ? { ...call.fixedInput, ...(checked.value as object) } : checked.value;
}

function isDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) {
    return false;
  }
  return levels === 0 || Object.values(value).some((member) => isDeeper(member, levels - 1));
}

export async function isAvailable({ module }: Route, request: AgentRequest): Promise<boolean> {
  return module.when === undefined || Boolean(await (module.when as When)(request));
}

export async function checkAvailable(route: Route, request: AgentRequest): Promise<void> {
  if (await isAvailable(route, request)) {
    return;
  }
  const declared = route.module.unavailableReason as UnavailableReason | undefined;
  const reason = typeof declared === 'function' ? await declared(request) : declared;
  throw new RequestError('unavailable', reason ?? `${route.capability.id} is not available now.`);
}

export async function checkPrecondition({ module, capability }: Route, props: object): Promise<void> {
  const verdict = await (module.precondition as Precondition)(props as ToolRouteProps);
  const reason = refusalOf(verdict, capability.id);
  if (reason) {
    throw new RequestError('precondition-failed', reason);
  }
}
