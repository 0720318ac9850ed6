// A binding supplies behaviour for a compiled capability, and nothing else.

import type { ActionBinding, ObservationBinding } from 'agent-bundle/app';
import { type Group, groups, type View } from './contract.ts';

export type Binding = ObservationBinding & ActionBinding;

export type Bindings = Partial<Record<Group, Readonly<Record<string, Binding>>>>;

/** The keys of a binding. It must have the first. */
const behaviour = {
  observations: ['read', 'when', 'unavailableReason'],
  actions: ['execute', 'when', 'unavailableReason', 'precondition'],
} as const;

/** Throws unless there is one binding for each view, and no other. */
export function checkBindings(type: string, views: readonly View[], bindings: Bindings): void {
  checkKeys(type, bindings, groups);
  for (const group of groups) {
    for (const name of Object.keys(bindings[group] ?? {})) {
      if (!views.some((view) => view.group === group && view.name === name)) {
        throw new Error(`${type} binds ${group}.${name}, which its contract does not declare`);
      }
    }
  }
  for (const { id, group, name } of views) {
    const binding = bindings[group]?.[name];
    const [main] = behaviour[group];
    if (typeof binding?.[main] !== 'function') {
      throw new Error(`${id} has no binding: ${group}.${name}.${main} must be a function`);
    }
    checkKeys(id, binding, behaviour[group]);
  }
}

function checkKeys(subject: string, object: object, allowed: readonly string[]): void {
  const other = Object.keys(object).find((key) => !allowed.includes(key));
  if (other !== undefined) {
    throw new Error(
      `${subject} cannot be given \`${other}\` at run time, only ${allowed.join(', ')}. Descriptions, schemas and effects come from its contract.`,
    );
  }
}
