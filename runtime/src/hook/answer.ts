// Turns a route's result into the answer that its host expects. If the host cannot take that answer, it gets
// a safe one, such as a denial.

import type { EventName, EventPayload, EventResult } from 'agent-bundle';
import type { JsonObject } from '../artifact/entry.ts';
import type { AnswerForms, Hook } from './table.ts';

/** What a hook gives its host. */
export interface Answer {
  /** For stdout. Absent when the hook writes nothing. */
  output?: JsonObject;
  /** One line for stderr: a failure, or what the host could not be told. */
  problem?: string;
  question?: Question;
}

/** An `ask` that the host enforces only in a companion event. */
export interface Question {
  companion: string;
  tool: string;
  input: unknown;
  /** The companion's answer. */
  output?: JsonObject;
  /** The denial to send now, if the question cannot be passed on. */
  otherwise: Answer;
}

export interface Verdict extends EventResult {
  context?: string;
}

export function neutralAnswer(hook: Hook): Answer {
  return { output: hook.answers.neutral };
}

/** What `onError` makes of a failure. */
export function failureAnswer(event: EventName, hook: Hook, cause: string): Answer {
  const reason = `event:${event} failed: ${oneLine(cause)}`;
  if (hook.route?.onError === 'deny' && hook.answers.deny) {
    return { output: fill([hook.answers.deny], { $reason: reason }), problem: `${reason} (onError: deny)` };
  }
  const handling = hook.route?.onError === 'deny' ? `${hook.native} cannot deny` : 'onError: continue';
  return { ...neutralAnswer(hook), problem: `${reason} (${handling})` };
}

export function answerOf(event: EventName, hook: Hook, verdict: Verdict): Answer {
  const { answers } = hook;
  const { outcome, forms, lack } = decide(answers, verdict);
  const lacks = lack ? [lack] : [];
  let { reason, context } = verdict;
  if (outcome === 'deny') {
    // Codex ignores a denial that has no reason, and runs the call.
    reason = reason?.trim() ? reason : `Denied by event:${event}.`;
    if (!answers.deny) {
      context = paragraphs(reason, context);
    } else if (lack) {
      reason = `${reason} (Denied, because ${hook.native} ${lack} on this host.)`;
    }
  }
  if (context && answers.context) {
    forms.push(answers.context);
  } else if (context && outcome === 'deny' && answers.deny) {
    reason = paragraphs(reason, context);
  } else if (verdict.context) {
    lacks.push('takes no context');
  }
  const values = { $reason: reason, $context: context, $input: verdict.updatedInput };
  return {
    output: forms.length > 0 ? fill(forms, values) : answers.neutral,
    problem:
      lacks.length > 0 ? `event:${event}: ${hook.native} ${lacks.join(' and ')} on this host` : undefined,
  };
}

/**
 * Like `answerOf`. But if the host takes `ask` only in a companion event, and none follows for this tool,
 * `ask` becomes a denial.
 */
export function answerCall(event: EventName, hook: Hook, verdict: Verdict, payload: EventPayload): Answer {
  const answer = answerOf(event, hook, verdict);
  if (verdict.outcome !== 'ask' || !hook.companions) {
    return answer;
  }
  const otherwise = answerOf(event, { ...hook, answers: { ...hook.answers, ask: undefined } }, verdict);
  const tool = String(payload.toolName?.value);
  const companion = hook.companions.find(({ tools }) => tools && new RegExp(tools, 's').test(tool));
  if (!companion) {
    return otherwise;
  }
  const { output } = answerOf(event, hook, { outcome: 'ask', reason: verdict.reason });
  const input = verdict.updatedInput ?? payload.toolInput?.value ?? {};
  return { ...answer, question: { companion: companion.native, tool, input, output, otherwise } };
}

interface Decision {
  outcome: Verdict['outcome'];
  forms: JsonObject[];
  /** What the host cannot do. */
  lack?: string;
}

function decide(answers: AnswerForms, { outcome, updatedInput }: Verdict): Decision {
  const deny = (lack?: string): Decision =>
    answers.deny
      ? { outcome: 'deny', forms: [answers.deny], lack }
      : { outcome: 'deny', forms: [], lack: 'cannot deny' };
  if (outcome === 'deny') {
    return deny();
  }
  if (outcome === 'ask' && !answers.ask) {
    return deny('cannot ask');
  }
  const decision = outcome === 'continue' ? undefined : answers[outcome];
  if (updatedInput) {
    // If the host cannot rewrite the input, deny. Otherwise the tool would run on the input that the route
    // replaced.
    const rewrite = outcome === 'allow' ? answers.allowRewrite : answers.rewrite;
    if (!rewrite) {
      return deny(answers.allowRewrite ? 'takes updatedInput only with allow' : 'takes no updatedInput');
    }
    return { outcome, forms: decision ? [decision, rewrite] : [rewrite] };
  }
  if (outcome === 'allow' && !decision) {
    return { outcome: 'continue', forms: [], lack: 'takes allow only with updatedInput' };
  }
  return { outcome, forms: decision ? [decision] : [] };
}

/**
 * Merges answer forms and fills in their placeholders. A key whose placeholder has no value is left out. Text
 * inside the values is never taken for a placeholder.
 */
export function fill(forms: JsonObject[], values: JsonObject): JsonObject {
  const filled: JsonObject = {};
  for (const key of new Set(forms.flatMap(Object.keys))) {
    const parts = forms.map((form) => form[key]).filter((part) => part !== undefined);
    const [part] = parts;
    const isPlaceholder = typeof part === 'string' && part.startsWith('$');
    const value = typeof part === 'object' ? fill(parts as JsonObject[], values) : part;
    if (!isPlaceholder || values[part] !== undefined) {
      filled[key] = isPlaceholder ? values[part] : value;
    }
  }
  return filled;
}

function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n');
}

const longestCause = 1000;

export function oneLine(text: string): string {
  return text
    .slice(0, longestCause)
    .replace(/\p{Cs}$/u, '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}
