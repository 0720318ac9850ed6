// The form for a question that a route asks the user.

import type { JsonObject } from '../catalog.ts';
import { type Child, h } from '../dom.ts';
import { button, callout } from '../show/parts.ts';
import { inputForm } from './form.ts';
import { resolve, type Schema } from './schema.ts';

export interface Question {
  message: string;
  requestedSchema?: Schema;
}

export type Answer = { action: 'accept'; content: JsonObject } | { action: 'decline'; content?: undefined };

/** An answer that the server did not take. */
export interface Refusal {
  reason: string;
  content?: JsonObject;
}

export function questionForm(
  { message, requestedSchema: schema = {} }: Question,
  refusal: Refusal | undefined,
  answer: (answer: Answer) => void,
): Child {
  const form = inputForm({
    schema,
    initial: refusal?.content ?? defaultsOf(schema),
    label: 'Accept',
    extras: button('Decline', () => answer({ action: 'decline' })),
    submit: (content) => answer({ action: 'accept', content }),
  });
  return [
    h('p.plain.question', null, message),
    refusal && h('div', { role: 'alert' }, callout('bad', 'The answer was refused', refusal.reason)),
    form,
  ];
}

/** In MCP it is the client that fills in the defaults of a question. */
function defaultsOf(schema: Schema): JsonObject {
  const members = Object.entries(schema.properties ?? {});
  const defaults = members.map(([name, member]) => [name, resolve(member, schema).default]);
  return Object.fromEntries(defaults.filter(([, value]) => value !== undefined));
}
