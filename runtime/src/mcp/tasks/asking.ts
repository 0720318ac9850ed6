// Asking for input in a task. The route waits where it asked, and the task is `input_required` until
// `tasks/update` has answered.

import type { InputRequest, InputResponses } from '@modelcontextprotocol/server/ext/tasks';
import type { JsonObject } from '../../artifact/entry.ts';
import { RequestError } from '../../error/error.ts';
import { platform } from '../../platform/platform.ts';
import { canonicalJson } from '../../schema/canonical.ts';
import { describeIssues } from '../../schema/issues.ts';
import { type Ask, lackOf } from '../questions.ts';
import type { Attempt } from './store.ts';

interface Put {
  request: InputRequest;
  response: unknown;
}

export function askThrough(attempt: Attempt, declared: JsonObject): Ask {
  const put = batcher(attempt);
  const asked = new Map<string, Put>(Object.entries(attempt.earlier ?? {}) as [string, Put][]);
  return async ({ key, request, read }) => {
    const lack = lackOf(request, declared);
    if (lack) {
      throw new RequestError('client-unavailable', lack.message);
    }
    // The protocol lets a task use each key only once. So a refused answer is asked for again under a new
    // key.
    let refusal: string | undefined;
    for (let count = 1; ; count++) {
      const name = count === 1 ? key : `${key}-${count}`;
      const known = asked.get(name) ?? { request, response: put(name, withRefusal(request, refusal)) };
      asked.set(name, known);
      // An answer to one question must not be taken for the answer to another.
      if (isSame(known.request, request)) {
        const checked = await read(await known.response);
        if (!checked.issues) {
          return checked.value;
        }
        refusal = describeIssues(checked.issues);
      }
    }
  };
}

/** Adds to a question what was wrong with the last answer, as rounds.ts does for an ordinary call. */
function withRefusal(request: InputRequest, refusal: string | undefined): InputRequest {
  const _meta = refusal && { 'routec/refused': refusal };
  return _meta ? ({ ...request, params: { ...request.params, _meta } } as InputRequest) : request;
}

function isSame(one: InputRequest, other: InputRequest): boolean {
  const [first, second] = [one, other].map(({ method, params }) =>
    canonicalJson(JSON.parse(JSON.stringify({ method, params: { ...params, _meta: undefined } }))),
  );
  return first === second;
}

/** A task has one set of open questions at a time. Those of one turn of the event loop go together. */
function batcher(attempt: Attempt): (key: string, request: InputRequest) => Promise<unknown> {
  let open: Map<string, InputRequest> | undefined;
  let answers: Promise<InputResponses> = Promise.resolve({});
  return async (key, request) => {
    if (!open) {
      const requests = new Map<string, InputRequest>();
      open = requests;
      answers = answers.then(platform.turn).then(() => {
        open = undefined;
        return attempt.requireInput(Object.fromEntries(requests));
      });
    }
    open.set(key, request);
    try {
      return (await answers)[key];
    } catch (cause) {
      throw new RequestError('cancelled', 'The task ended before its question was answered.', { cause });
    }
  };
}
