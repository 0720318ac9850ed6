import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ note: z.string() });

export default async function pin({ input: { note } }: ToolRouteProps<typeof inputSchema>) {
  const { state, notices } = await agent();
  await state?.dispatch('pinned', note, { idempotencyKey: note });
  await notices?.publish(
    { content: note, recipient: { conversation: 'reader' }, dedupeKey: note },
    { idempotencyKey: note },
  );
  return 'pinned';
}
