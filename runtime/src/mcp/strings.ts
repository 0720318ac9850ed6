// MCP sends a prompt's arguments and a URI's variables as strings, whatever the schema wants.

import type { Capability, JsonObject } from '../artifact/entry.ts';
import { argumentsOf } from './catalog.ts';

/** Reads as JSON each value whose schema takes no string. What does not parse is left for the schema to refuse. */
export function fromStrings(route: Capability, values: JsonObject): JsonObject {
  const input = { ...values };
  for (const { name, schema, required } of argumentsOf(route)) {
    const text = input[name];
    if (typeof text !== 'string' || takesString(schema)) {
      continue;
    }
    if (text === '' && !required) {
      // A form field that was left empty.
      delete input[name];
      continue;
    }
    try {
      input[name] = JSON.parse(text);
    } catch {}
  }
  return input;
}

function takesString(schema: JsonObject): boolean {
  const branches = (schema.anyOf ?? schema.oneOf) as JsonObject[] | undefined;
  return branches?.some(takesString) ?? [schema.type ?? 'string'].flat().includes('string');
}
