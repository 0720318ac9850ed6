// The shapes of a client's answers. The SDK's `isSpecType` checks the same, but naming it keeps every schema of
// the protocol in the bundle, and each is then built whenever a server starts.

import type { SampleContent, SampleResult } from '@agent-bundle/runtime';
import { validate } from '../schema/validate.ts';

const text = { type: 'string' };

function objectOf(required: object, optional: object = {}): object {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function guardOf<Shape>(schema: object): (value: unknown) => value is Shape {
  return (value): value is Shape => validate(schema, value).length === 0;
}

const sampleContent = {
  anyOf: [
    objectOf({ type: { const: 'text' }, text }),
    objectOf({ type: { enum: ['image', 'audio'] }, data: text, mimeType: text }),
  ],
};

function sampleOf(content: object): object {
  return objectOf({ role: { enum: ['user', 'assistant'] }, model: text, content }, { stopReason: text });
}

export const isSampled = guardOf<SampleResult>(sampleOf(sampleContent));

export type SampledList = Omit<SampleResult, 'content'> & { content: SampleContent[] };

/** Since 2025-11-25 an answer's content may be a list. */
export const isSampledList = guardOf<SampledList>(sampleOf({ type: 'array', items: sampleContent }));

const root = objectOf({ uri: { type: 'string', pattern: '^file://' } }, { name: text });

export const isRoots = guardOf<{ roots: unknown[] }>(objectOf({ roots: { type: 'array', items: root } }));

const field = { type: ['string', 'number', 'boolean', 'array'], items: text };

export const isElicited = guardOf<{ action: string; content?: object | null }>(
  objectOf(
    { action: { enum: ['accept', 'decline', 'cancel'] } },
    { content: { type: ['object', 'null'], additionalProperties: field } },
  ),
);

export function isAnswerTo(method: string, response: unknown): boolean {
  if (method === 'sampling/createMessage') {
    return isSampled(response) || isSampledList(response);
  }
  return method === 'roots/list' ? isRoots(response) : isElicited(response);
}
