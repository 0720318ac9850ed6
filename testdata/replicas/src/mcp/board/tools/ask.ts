import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ topic: z.string() });

export default async function ask({ input }: ToolRouteProps<typeof inputSchema>) {
  const { client } = await agent();
  const words = [];
  for (const turn of [1, 2]) {
    const message = `${input.topic} ${turn}`;
    const answer = await client.elicit({ message, requestedSchema: z.object({ word: z.string() }) });
    words.push(answer.action === 'accept' ? answer.content.word : answer.action);
  }
  return words.join(', ');
}
