// Finds what a misspelt member may have been meant to be. The compiler's side of this is members.go.

import { ask } from './host.ts';
import type { Modules } from './modules.ts';
import { type Refusal, takeRefusal } from './refusal.ts';

/** The members of the value that lacked one, where that is why a schema threw. */
export function membersOf({ code, message, stack }: Refusal, modules: Modules): string[] | undefined {
  if (code !== 'schema-threw') return undefined;
  const owner = ask<{ module: number; code: string } | null>('owner', 0, `${message}\n${stack}`);
  if (!owner) return undefined;
  const names: string[] = [];
  try {
    let value = modules.evaluate(owner.module, owner.code);
    for (; value != null && value !== Object.prototype; value = Object.getPrototypeOf(value)) {
      names.push(...Object.getOwnPropertyNames(value));
    }
  } catch {
    // The expression reads a function's own variables, which are gone.
  }
  takeRefusal();
  return names;
}
