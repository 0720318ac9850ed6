// Decides when a request has to stop: when its caller cancels, or its deadline passes.

import { RequestError } from '../error/error.ts';

/** The longest delay that a timer can have. Node fires a timer with a longer one at once. */
const longestTimerMs = 2 ** 31 - 1;

export interface Lifetime {
  watch(): void;
  /** Made at the first call, because on Node 20 a signal costs a tenth of a plain call. */
  signal(): AbortSignal;
  cancel(): void;
  throwIfStopped(): void;
  /** Settles as the work does, or rejects with `cancelled` or `timeout` without waiting for it. */
  race<T>(work: T | Promise<T>): Promise<T>;
  end(): void;
}

export function startLifetime(routeId: string, caller?: AbortSignal, timeoutMs?: number): Lifetime {
  const lifetime = unwatchedLifetime(routeId, caller, timeoutMs);
  lifetime.watch();
  return lifetime;
}

/** Has no timer and no listener until `watch` or `signal` is called. Its deadline still counts from now. */
export function unwatchedLifetime(routeId: string, caller?: AbortSignal, timeoutMs?: number): Lifetime {
  const startedAt = Date.now();
  const controller = new AbortController();
  const waiting: ((reason: unknown) => void)[] = [];
  let stopped: RequestError | undefined;
  let phase: 'new' | 'watched' | 'ended' = 'new';
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = (reason: RequestError) => {
    stopped ??= reason;
    for (const reject of waiting) {
      reject(reason);
    }
    controller.abort(reason);
  };
  const cancel = () => stop(new RequestError('cancelled', `${routeId} was cancelled.`));
  const expire = () => stop(new RequestError('timeout', `${routeId} did not finish within ${timeoutMs} ms.`));
  const noteCancellation = () => {
    if (phase === 'new' && !stopped && caller?.aborted) {
      cancel();
    }
  };
  const watch = () => {
    if (phase !== 'new') {
      return;
    }
    noteCancellation();
    phase = 'watched';
    caller?.addEventListener('abort', cancel);
    if (timeoutMs !== undefined) {
      timer = setTimeout(expire, Math.min(Math.max(startedAt + timeoutMs - Date.now(), 0), longestTimerMs));
    }
  };
  return {
    watch,
    cancel,
    signal() {
      watch();
      return controller.signal;
    },
    throwIfStopped() {
      noteCancellation();
      if (stopped) {
        throw stopped;
      }
    },
    race: (work) =>
      new Promise((resolve, reject) => {
        noteCancellation();
        if (stopped) {
          reject(stopped);
        }
        waiting.push(reject);
        Promise.resolve(work).then(resolve, reject);
      }),
    end() {
      if (phase === 'watched') {
        clearTimeout(timer);
        caller?.removeEventListener('abort', cancel);
      }
      phase = 'ended';
    },
  };
}
