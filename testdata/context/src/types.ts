// Never run. `routec check` fails if a line that expects an error compiles.

import type { AgentRequest } from '@agent-bundle/runtime';
import { defineState } from '@agent-bundle/runtime/state';
import { z } from 'zod';

export async function provider({ state, notices }: AgentProviderContext) {
  // @ts-expect-error
  state?.dispatch;
  // @ts-expect-error
  notices?.publish;
  // @ts-expect-error
  notices?.acknowledge;
  // @ts-expect-error
  notices?.withdraw;
  // @ts-expect-error
  notices?.read;
  return (await state?.read())?.state.count satisfies number | undefined;
}

export function processProvider(context: AgentProcessProviderContext) {
  // @ts-expect-error
  return context.workspace;
}

export function route({ state, providers }: AgentRequest) {
  // @ts-expect-error
  state?.dispatch('removed', 1, { idempotencyKey: 'key' });
  // @ts-expect-error
  state?.dispatch('added', 'one', { idempotencyKey: 'key' });
  // @ts-expect-error
  providers.missing;
  return providers.pool.uses satisfies number;
}

const door = {
  id: 'door',
  lifetime: 'process',
  schema: z.object({ is: z.enum(['open', 'shut']) }),
  initial: { is: 'shut' },
  events: { pushed: z.null() },
} as const;

export const literals = defineState({
  ...door,
  reduce: ({ is }) => (is === 'open' ? { is: 'shut' } : { is: 'open' }),
});

// @ts-expect-error
export const mistake = defineState({ ...door, reduce: (state) => ({ ...state, is: 'ajar' }) });
