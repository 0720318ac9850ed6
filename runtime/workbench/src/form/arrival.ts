// A prompt's arguments, a URI and a command line are text, which cannot carry every value. This reads a
// value back as the runtime will, so that the form never sends one that would arrive as another.

import type { RouteContract } from '../../../src/artifact/entry.ts';
import { flagsOf, readValue } from '../../../src/cli/flags.ts';
import { argumentsOf } from '../../../src/mcp/catalog.ts';
import { fromStrings, listArguments } from '../../../src/mcp/strings.ts';
import { canonicalJson } from '../../../src/schema/canonical.ts';
import { matcherOf } from '../../../src/uri/match.ts';
import { expand, parseTemplate } from '../../../src/uri/template.ts';
import type { JsonObject, Route } from '../catalog.ts';
import { asText } from '../dom.ts';

interface Carrier {
  name: string;
  carry(input: JsonObject, route: Route & RouteContract): JsonObject;
}

const carriers: Partial<Record<Route['kind'], Carrier>> = {
  prompt: {
    name: "A prompt's arguments are text",
    carry: (input, route) => fromStrings(route, mapMembers(input, asText)),
  },
  resource: { name: 'A URI is text', carry: throughUri },
  cli: { name: 'Flags are text', carry: throughFlags },
  script: {
    name: 'A script takes only a list of words',
    carry: ({ argv }) => ({ argv: [argv].flat().map(asText) }),
  },
};

/** Says which member of an input the route would get as something else, if any. */
export function changeOnTheWay(route: Route, input: JsonObject): string | undefined {
  const carrier = carriers[route.kind];
  const arrived = new Map(Object.entries(carrier?.carry(input, route as Route & RouteContract) ?? input));
  for (const [name, value] of Object.entries(input)) {
    const [sent, got] = [value, arrived.get(name)].map(canonicalJson);
    if (sent !== got) {
      const fate = got === undefined ? 'would be lost' : `would arrive as ${got}`;
      return `${carrier?.name}, so ${sent} for ${name} ${fate}. Change it, or leave it out.`;
    }
  }
  return undefined;
}

function throughUri(input: JsonObject, route: Route & RouteContract): JsonObject {
  const template = (route as Route).config.uriTemplate ?? '';
  // With no schema to say otherwise, a list of one item and that item are the same variable.
  const declared = new Set(argumentsOf(route).map(({ name }) => name));
  const loose = Object.keys(input).filter((name) => Array.isArray(input[name]) && !declared.has(name));
  const lists = new Set([...listArguments(route), ...loose]);
  const match = matcherOf(parseTemplate(template), lists)(expand(template, input));
  // The server refuses a URI that does not fit, in its own words.
  return match ? fromStrings(route, match.variables) : input;
}

/** A command gets its input as JSON, unless it has a flag of its own that is named `input`. */
function throughFlags(input: JsonObject, { inputSchema }: Route): JsonObject {
  const flags = flagsOf(inputSchema);
  if (!flags.some(({ name }) => name === 'input')) {
    return input;
  }
  return mapMembers(input, (value, name) => {
    const flag = flags.find(({ property }) => property === name);
    const values = [value].flat().map((part) => (flag ? readValue(asText(part), flag.item ?? flag) : part));
    return flag?.item && values.length > 0 ? values : values[0];
  });
}

function mapMembers(object: JsonObject, map: (value: unknown, name: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));
}
