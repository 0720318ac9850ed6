// The React hooks of `agent-bundle/app`.

import type * as Public from 'agent-bundle/app';
import { useLayoutEffect, useRef, useState, useSyncExternalStore } from 'react';
import type { Bindings } from './bindings.ts';
import { currentPage } from './page.ts';
import type { Mount } from './registry.ts';

export const useToolCall: typeof Public.useToolCall = () => {
  const { subscribe, get } = currentPage().toolCall;
  return useSyncExternalStore(subscribe, get);
};

export const useHost: typeof Public.useHost = () => {
  const { subscribe, get } = currentPage().host;
  return useSyncExternalStore(subscribe, get);
};

export const useAgentComponent: typeof Public.useAgentComponent = (contract, bindings) => {
  const mount = useRef<Mount>(undefined);
  const settled = useSettled();
  // biome-ignore lint/correctness/useExhaustiveDependencies: new bindings update the mount, in the next effect
  useLayoutEffect(() => {
    mount.current = currentPage().registry.mount(contract, bindings as Bindings, settled);
    return mount.current.unmount;
  }, [contract]);
  useLayoutEffect(() => mount.current?.update(bindings as Bindings));
};

/**
 * Gives a function that waits until React has committed the updates made so far, or the component has gone.
 * An action answers only then, so the model's next read sees what it did.
 */
function useSettled(): () => Promise<void> {
  const [committed, commit] = useState(0);
  const waiting = useRef<Map<number, () => void>>(undefined);
  const asked = useRef(0);
  useLayoutEffect(() => {
    const all = new Map<number, () => void>();
    waiting.current = all;
    return () => {
      waiting.current = undefined;
      release(all, Number.POSITIVE_INFINITY);
    };
  }, []);
  useLayoutEffect(() => release(waiting.current, committed), [committed]);
  return async () => {
    if (waiting.current) {
      const turn = ++asked.current;
      commit(turn);
      await new Promise<void>((resolve) => waiting.current?.set(turn, resolve));
    }
  };
}

function release(waiting: Map<number, () => void> | undefined, upTo: number): void {
  for (const [turn, resolve] of waiting ?? []) {
    if (turn <= upTo) {
      waiting?.delete(turn);
      resolve();
    }
  }
}
