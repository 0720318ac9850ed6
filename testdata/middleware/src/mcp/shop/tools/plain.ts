import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ act: z.string(), tag: z.string().optional() });
export const resultSchema = z.object({ ok: z.boolean() });
export const precondition = ({ input }: ToolRouteProps<typeof inputSchema>) =>
  input.act !== 'refuse' || 'Not now.';
export const mapError = (error: Error) =>
  error.message === 'known' ? { code: 'known', message: 'Known.' } : undefined;

export default async function plain({ input: { act } }: ToolRouteProps<typeof inputSchema>) {
  if (act === 'throw' || act === 'known') {
    throw new Error(act === 'known' ? act : 'select secret');
  }
  if (act === 'hang') {
    console.error('hanging');
    await new Promise(() => {});
  }
  if (act === 'ask') {
    const { client } = await agent();
    await client.elicit({ message: 'Sure?', requestedSchema: z.object({}) });
  }
  return { ok: act === 'wrong' ? 1 : true };
}
