// The JSON Schema keywords that judge a value without looking inside it.

import { canonicalJson } from './canonical.ts';
import type { Keywords } from './keywords.ts';
import { regExpOf } from './pattern.ts';

export function scalarProblems(schema: Keywords, value: unknown): string[] {
  const { type } = schema;
  if (type !== undefined && !hasType(value, type)) {
    return [`expected ${Array.isArray(type) ? type.join(' or ') : type}, received ${typeOf(value)}`];
  }
  const problems: string[] = [];
  if ('const' in schema && !isSame(schema.const, value)) {
    problems.push(`expected ${canonicalJson(schema.const)}`);
  }
  if (schema.enum && !schema.enum.some((option) => isSame(option, value))) {
    problems.push(expectedOneOf(schema.enum));
  }
  if (typeof value === 'number') {
    checkNumber(schema, value, problems);
  } else if (typeof value === 'string') {
    checkString(schema, value, problems);
  }
  return problems;
}

function isSame(option: unknown, value: unknown): boolean {
  const bothObjects = typeof option === 'object' && typeof value === 'object' && option && value;
  return bothObjects ? canonicalJson(option) === canonicalJson(value) : option === value;
}

/** In a union, an enum may fail once for every item of a large array. */
const enumMessages = new WeakMap<unknown[], string>();

function expectedOneOf(options: unknown[]): string {
  const message = enumMessages.get(options) ?? `expected one of ${options.map(canonicalJson).join('|')}`;
  enumMessages.set(options, message);
  return message;
}

/** The name that JSON Schema has for the type of a value. */
export function typeOf(value: unknown): string {
  if (value === null) {
    return 'null';
  }
  return Array.isArray(value) ? 'array' : typeof value;
}

function hasType(value: unknown, type: string | string[]): boolean {
  if (Array.isArray(type)) {
    return type.some((one) => hasType(value, one));
  }
  return type === 'integer' ? Number.isInteger(value) : typeOf(value) === type;
}

function checkNumber(schema: Keywords, value: number, problems: string[]): void {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  if (minimum !== undefined && value < minimum) {
    problems.push(`expected at least ${minimum}`);
  }
  if (maximum !== undefined && value > maximum) {
    problems.push(`expected at most ${maximum}`);
  }
  if (exclusiveMinimum !== undefined && value <= exclusiveMinimum) {
    problems.push(`expected more than ${exclusiveMinimum}`);
  }
  if (exclusiveMaximum !== undefined && value >= exclusiveMaximum) {
    problems.push(`expected less than ${exclusiveMaximum}`);
  }
  // Rounded to the digits that a double holds, so that 0.3 is a multiple of 0.1.
  if (multipleOf !== undefined && !Number.isInteger(Number((value / multipleOf).toPrecision(15)))) {
    problems.push(`expected a multiple of ${multipleOf}`);
  }
}

function checkString({ minLength, maxLength, pattern }: Keywords, value: string, problems: string[]): void {
  if (minLength !== undefined && codePoints(value) < minLength) {
    problems.push(`expected at least ${minLength} characters`);
  }
  if (maxLength !== undefined && codePoints(value) > maxLength) {
    problems.push(`expected at most ${maxLength} characters`);
    // Skip the pattern for a text that is too long, so that `maxLength` bounds the time that a pattern takes.
    return;
  }
  if (pattern !== undefined && !regExpOf(pattern).test(value)) {
    problems.push(`must match /${pattern}/`);
  }
}

function codePoints(text: string): number {
  return text.replace(/[\u{10000}-\u{10FFFF}]/gu, '_').length;
}
