// Puts a route's questions to the user, one at a time.

import { type Answer, type Question, questionForm, type Refusal } from '../form/question.ts';
import { orCancelled } from './feed.ts';
import type { Running } from './running.ts';

/** A result or a task that waits for input. */
export interface Round {
  inputRequests?: Record<string, { params: Question & { _meta?: { 'routec/refused'?: string } } }>;
  /** Why each of the last round's answers was refused. A task says that in the question. */
  _meta?: { 'routec/refused'?: Record<string, string> };
}

export type Ask = (round: Round) => Promise<Record<string, Answer>>;

/** It remembers the last answers, so a question that comes back starts with what was refused. */
export function asker(running: Running): Ask {
  const given = new Map<string, Answer>();
  return async ({ inputRequests = {}, _meta }) => {
    const answers: Record<string, Answer> = {};
    for (const [key, { params }] of Object.entries(inputRequests)) {
      const reason = _meta?.['routec/refused']?.[key] ?? params._meta?.['routec/refused'];
      const refusal = reason ? { reason, content: given.get(params.message)?.content } : undefined;
      const answer = await orCancelled(ask(params, refusal, running), running.signal);
      given.set(params.message, answer);
      answers[key] = answer;
    }
    return answers;
  };
}

function ask(question: Question, refusal: Refusal | undefined, running: Running): Promise<Answer> {
  return new Promise((resolve) => {
    const form = questionForm(question, refusal, (answer) => {
      running.ask(undefined);
      resolve(answer);
    });
    running.ask(form);
  });
}
