// The only file of the runtime that imports zod. An entry names it only when some route has a zod schema.

import { type $ZodType, toJSONSchema } from 'zod/v4/core';

export function toJsonSchema(schema: unknown, io: 'input' | 'output'): Record<string, unknown> {
  // Through JSON, as the compiler's copy went: a default may be a Date, or hold undefined.
  return JSON.parse(JSON.stringify(toJSONSchema(schema as $ZodType, { io })));
}
