import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { agent } from '@agent-bundle/runtime';
import * as z from 'zod';

/** The test ends the work by making this file. */
export const gated = z.object({
  gate: z.string(),
  note: z.string().optional(),
  asks: z.boolean().optional(),
});

export async function askName(message: string, key?: string) {
  const { client } = await agent();
  const requestedSchema = z.object({ name: z.string().min(2) });
  return (await client.elicit({ message, requestedSchema }, { key })).content?.name ?? 'nobody';
}

export async function work({ gate, note, asks }: z.infer<typeof gated>) {
  const { signal, progress, actor } = await agent();
  console.error(`began ${gate}`);
  signal.addEventListener('abort', () => console.error(`aborted ${gate}`));
  const name = asks ? await askName('Who?') : undefined;
  await progress.report({ completed: 1, total: 2, message: `Waiting in ${process.pid}` });
  while (!existsSync(gate)) {
    await delay(10, undefined, { signal });
  }
  return { pid: process.pid, actor, note, name };
}
