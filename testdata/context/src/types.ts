// Never run. `routec check` fails if a line that expects an error compiles.

import type { AgentRequest } from '@agent-bundle/runtime';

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
