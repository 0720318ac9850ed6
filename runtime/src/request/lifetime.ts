// When a request has to stop: its caller cancels, or its deadline passes.

import { RequestError } from './error.ts';

/** Node runs a longer timer at once. */
const longestTimerMs = 2 ** 31 - 1;

export interface Lifetime {
  readonly signal: AbortSignal;
  /** Settles as the work does, or rejects with `cancelled` or `timeout` without waiting for it. */
  race<T>(work: T | Promise<T>): Promise<T>;
  end(): void;
}

export function startLifetime(routeId: string, caller?: AbortSignal, timeoutMs?: number): Lifetime {
  const controller = new AbortController();
  const waiting: ((reason: unknown) => void)[] = [];
  const stop = (reason: RequestError) => {
    for (const reject of waiting) {
      reject(reason);
    }
    controller.abort(reason);
  };
  const cancel = () => stop(new RequestError('cancelled', `${routeId} was cancelled.`));
  const expire = () => stop(new RequestError('timeout', `${routeId} did not finish within ${timeoutMs} ms.`));
  const timer = timeoutMs === undefined ? undefined : setTimeout(expire, Math.min(timeoutMs, longestTimerMs));
  if (caller?.aborted) {
    cancel();
  }
  caller?.addEventListener('abort', cancel);
  return {
    signal: controller.signal,
    race: (work) =>
      new Promise((resolve, reject) => {
        if (controller.signal.aborted) {
          reject(controller.signal.reason);
        }
        waiting.push(reject);
        Promise.resolve(work).then(resolve, reject);
      }),
    end() {
      clearTimeout(timer);
      caller?.removeEventListener('abort', cancel);
    },
  };
}
