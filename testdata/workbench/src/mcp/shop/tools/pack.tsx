import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = {
  description: 'Packs <img src=x onerror="document.title = 1"> in a box.',
  app: 'counter',
};

export const inputSchema = z.object({
  label: z.string(),
  weight: z.number().max(9).default(2),
  fragile: z.boolean().optional(),
  tags: z.array(z.string()).optional(),
  address: z.object({ city: z.string() }).optional(),
  by: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('hand') }),
    z.object({ kind: z.literal('post'), speed: z.enum(['slow', 'fast']) }),
  ]),
});

export default function Pack({ input }: ToolRouteProps<typeof inputSchema>) {
  return (
    <Agent.Result value={input}>
      <Agent.Markdown>Packed **{input.label}**.</Agent.Markdown>
    </Agent.Result>
  );
}
