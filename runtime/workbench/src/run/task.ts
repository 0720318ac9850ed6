// Shows the progress and the questions of a task. `routec dev` polls it, and sends each change.

import type { AgentProgress } from '@agent-bundle/runtime';
import type { JsonObject } from '../catalog.ts';
import { order, type Task } from './feed.ts';
import { asker } from './questions.ts';
import type { Running } from './running.ts';

export function taskListener(running: Running): (run: string, task: Task) => void {
  const ask = asker(running);
  let shown: string | undefined;
  let isAsking = false;
  // A task goes on listing a question until the answer reaches it. One that it asks again has a new key.
  const asked = new Set<string>();
  return (run, task) => {
    const { status, statusMessage, inputRequests = {} } = task;
    if (status === 'working' && statusMessage && statusMessage !== shown) {
      shown = statusMessage;
      running.progress(progressOf(statusMessage));
    }
    const keys = Object.keys(inputRequests);
    if (!isAsking && keys.some((key) => !asked.has(key))) {
      isAsking = true;
      for (const key of keys) {
        asked.add(key);
      }
      const send = (answers: JsonObject) => {
        isAsking = false;
        order(run, { answers });
      };
      // A cancel ends the question, and the feed says so.
      ask(task).then(send, () => {});
    }
  };
}

/** A task's progress is text: `Exporting (3/10)`, `3/10` or `3`. */
function progressOf(text: string): AgentProgress {
  const [, message, completed, total] = /^(?:(.*) \()?([\d.]+)(?:\/([\d.]+))?\)?$/s.exec(text) ?? [];
  return completed
    ? { message, completed: Number(completed), total: Number(total) || undefined }
    : { message: text, completed: 0 };
}
