// The value that a form holds. It is JSON, except where the user has yet to finish a part.

import { messageOf } from '../dom.ts';
import { isObject } from './schema.ts';

/** Typed text that is not a valid value yet. It is saved with the draft, and stops the form from being sent. */
export class Unfinished {
  readonly text: string;
  /** Follows the field's name, as in `is not a number`. */
  readonly problem: string;

  constructor(text: string, problem: string) {
    this.text = text;
    this.problem = problem;
  }
}

/** Says why a value cannot be sent yet, if it cannot. */
export function unfinishedIn(value: unknown, name: string): string | undefined {
  if (value instanceof Unfinished) {
    return `${name} ${value.problem}`;
  }
  if (Array.isArray(value)) {
    const problems = value.map((item, index) =>
      unfinishedIn(item === undefined ? emptyItem : item, `${name} ${index + 1}`),
    );
    return problems.find(Boolean);
  }
  const members = Object.entries(isObject(value) ? value : {});
  return members.map(([key, member]) => unfinishedIn(member, key)).find(Boolean);
}

/** An array item that is not set. It must not be sent, since JSON would turn it into null. */
const emptyItem = new Unfinished('', 'is not set. Fill it in, or remove it.');

export function readNumber(typed: string): number | Unfinished | undefined {
  const text = typed.trim();
  if (text === '') {
    return undefined;
  }
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) {
    return new Unfinished(typed, 'is not a number.');
  }
  return isRounded(text) ? new Unfinished(typed, tooLarge(text)) : Number(text);
}

export function readJson(text: string): unknown {
  let rounded: string | undefined;
  const note = (_key: string, value: unknown, { source = '' } = {}) => {
    rounded ??= typeof value === 'number' && isRounded(source) ? source : undefined;
    return value;
  };
  try {
    const value = text.trim() === '' ? undefined : JSON.parse(text, note);
    return rounded ? new Unfinished(text, tooLarge(rounded)) : value;
  } catch (error) {
    return new Unfinished(text, `is not JSON: ${messageOf(error)}`);
  }
}

/** Whether this number would change when JavaScript parses it, as a 64-bit id does. */
function isRounded(text: string): boolean {
  const number = Number(text);
  const isLong = /^[-+]?\d+$/.test(text) && !Number.isSafeInteger(number);
  return !Number.isFinite(number) || (isLong && String(number) !== text);
}

function tooLarge(text: string): string {
  return `has a number that JavaScript cannot hold: ${text} would become ${Number(text)}.`;
}
