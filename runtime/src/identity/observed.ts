// Facts that were seen, and reasons why they were not.

import type { Observed } from '@agent-bundle/runtime';

export function available<Value extends object>(value: Value, source: string): Observed<Value> {
  return Object.freeze({ state: 'available', value: Object.freeze(value), source });
}

export function unavailable(reason: string): Observed<never> {
  return Object.freeze({ state: 'unavailable', reason });
}

export function known<Value>(observed: Observed<Value>): Value | undefined {
  return observed.state === 'available' ? observed.value : undefined;
}

/** A field of a payload, which may be of any type whatever the host's documents say. */
export function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}
