// Checks what a route publishes, and fills in its defaults.

import type {
  AgentDocument,
  AgentNoticeInput,
  AgentNoticeRecipient,
  AgentPublishedNotice,
} from '@agent-bundle/runtime';
import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { digestOf } from '../state/digest.ts';
import { checkKey, exactJson } from '../state/json.ts';

export interface Draft {
  readonly terms: Pick<
    AgentPublishedNotice,
    'recipient' | 'priority' | 'dedupeKey' | 'expiresAt' | 'retryBudget'
  >;
  readonly content: string;
  readonly digest: string;
}

/** Most urgent first. */
export const priorities = ['high', 'normal', 'low'];

const code = 'invalid-notice';
const largestContent = 64 * 1024;
const largestBudget = 100;
const defaultLifeMs = 7 * 24 * 60 * 60 * 1000;

/** Each field of a recipient, with the property that holds its string in the request's identity. */
const axes = new Map([
  ['host', 'name'],
  ['session', 'sessionId'],
  ['workspace', 'root'],
  ['conversation', undefined],
  ['root', undefined],
]);

export async function draftOf(input: AgentNoticeInput): Promise<Draft> {
  const { priority = 'normal', retryBudget = 1, dedupeKey } = input;
  if (!priorities.includes(priority)) {
    throw new RequestError(code, `priority must be one of ${priorities.join(', ')}.`);
  }
  if (!Number.isInteger(retryBudget) || retryBudget < 1 || retryBudget > largestBudget) {
    throw new RequestError(code, `retryBudget must be a whole number from 1 to ${largestBudget}.`);
  }
  if (dedupeKey !== undefined) {
    checkKey(dedupeKey, 'dedupeKey', code);
  }
  const expiry = new Date(input.expiresAt ?? Date.now() + defaultLifeMs);
  if (Number.isNaN(expiry.getTime())) {
    throw new RequestError(code, 'expiresAt must be a date, its ISO text or its milliseconds.');
  }
  const document = documentIn(input.content);
  const terms = {
    recipient: recipientOf(input.recipient),
    priority,
    retryBudget,
    ...(dedupeKey && { dedupeKey }),
  };
  return {
    terms: { ...terms, expiresAt: expiry.toISOString() },
    content: exactJson(document, "A notice's content", code, largestContent),
    // The digest leaves out the expiry, because a retry would compute a later one and so conflict.
    digest: await digestOf([terms, document]),
  };
}

function documentIn(content: AgentDocument | string): AgentDocument {
  if (typeof content === 'string') {
    return {
      version: 1,
      status: 'success',
      root: { kind: 'result', children: [{ kind: 'text', text: content }] },
    };
  }
  if (content?.version !== 1 || typeof content.root?.kind !== 'string') {
    throw new RequestError(code, 'content must be a string or a document: {version: 1, status, root}.');
  }
  return content;
}

function recipientOf(recipient: AgentNoticeInput['recipient']): AgentNoticeRecipient {
  const stated = Object.entries(recipient ?? {});
  if (stated.length === 0 || stated.some(([axis]) => !axes.has(axis))) {
    throw new RequestError(
      code,
      `recipient must state one or more of ${[...axes.keys()].join(', ')}, and no other.`,
    );
  }
  return Object.fromEntries(stated.map(([axis, value]) => [axis, axisOf(axis, value)]));
}

/** An undefined field is refused. Ignoring it would silently send the notice to more recipients. */
function axisOf(axis: string, value: unknown): unknown {
  const property = axes.get(axis);
  const given = property && typeof value === 'object' ? Object(value)[property] : value;
  const text = checkKey(given, `recipient.${axis}`, code);
  if (axis === 'workspace' && !platform.isAbsolute(text)) {
    throw new RequestError(code, 'recipient.workspace must be an absolute path.');
  }
  return property ? { [property]: axis === 'workspace' ? platform.worktreeOf(text) : text } : text;
}
