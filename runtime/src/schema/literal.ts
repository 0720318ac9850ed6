// `fromJsonSchema`. It imports nothing, so browser code can use it too.

import type { JsonSchema } from 'agent-bundle';

export function fromJsonSchema<T>(schema: Readonly<Record<string, unknown>>): JsonSchema<T> {
  return { '~routec': 'json-schema', schema };
}

export function isLiteralSchema(value: unknown): value is JsonSchema {
  return (value as Partial<JsonSchema> | undefined)?.['~routec'] === 'json-schema';
}
