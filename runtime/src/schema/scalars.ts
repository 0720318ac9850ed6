// The JSON Schema keywords that judge a value without looking inside it.

import { canonicalJson } from './canonical.ts';
import type { Keywords } from './keywords.ts';

export function* scalarProblems(schema: Keywords, value: unknown): Generator<string> {
  const types = [schema.type ?? []].flat();
  if (types.length > 0 && !types.some((type) => hasType(value, type))) {
    yield `expected ${types.join(' or ')}, received ${typeOf(value)}`;
    return;
  }
  if ('const' in schema && canonicalJson(schema.const) !== canonicalJson(value)) {
    yield `expected ${canonicalJson(schema.const)}`;
  }
  const options = schema.enum?.map(canonicalJson);
  if (options && !options.includes(canonicalJson(value))) {
    yield `expected one of ${options.join('|')}`;
  }
  if (typeof value === 'number') {
    yield* numberProblems(schema, value);
  } else if (typeof value === 'string') {
    yield* stringProblems(schema, value);
  }
}

/** The name that JSON Schema has for the type of a value. */
export function typeOf(value: unknown): string {
  if (value === null) {
    return 'null';
  }
  return Array.isArray(value) ? 'array' : typeof value;
}

function hasType(value: unknown, type: string): boolean {
  return type === 'integer' ? Number.isInteger(value) : typeOf(value) === type;
}

function* numberProblems(schema: Keywords, value: number): Generator<string> {
  const { minimum, maximum, exclusiveMinimum, exclusiveMaximum, multipleOf } = schema;
  if (minimum !== undefined && value < minimum) {
    yield `expected at least ${minimum}`;
  }
  if (maximum !== undefined && value > maximum) {
    yield `expected at most ${maximum}`;
  }
  if (exclusiveMinimum !== undefined && value <= exclusiveMinimum) {
    yield `expected more than ${exclusiveMinimum}`;
  }
  if (exclusiveMaximum !== undefined && value >= exclusiveMaximum) {
    yield `expected less than ${exclusiveMaximum}`;
  }
  // Rounded to the digits that a double holds, so that 0.3 is a multiple of 0.1.
  if (multipleOf !== undefined && !Number.isInteger(Number((value / multipleOf).toPrecision(15)))) {
    yield `expected a multiple of ${multipleOf}`;
  }
}

function* stringProblems({ minLength, maxLength, pattern }: Keywords, value: string): Generator<string> {
  if (minLength !== undefined && codePoints(value) < minLength) {
    yield `expected at least ${minLength} characters`;
  }
  if (maxLength !== undefined && codePoints(value) > maxLength) {
    yield `expected at most ${maxLength} characters`;
  }
  if (pattern !== undefined && !new RegExp(pattern, 'u').test(value)) {
    yield `must match /${pattern}/`;
  }
}

function codePoints(text: string): number {
  return text.replace(/[\u{10000}-\u{10FFFF}]/gu, '_').length;
}
