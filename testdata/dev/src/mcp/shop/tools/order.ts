import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export default async function order() {
  const { client } = await agent();
  const answer = await client.elicit({
    message: 'Which size?',
    requestedSchema: z.object({ size: z.string() }),
  });
  const { receipt } = await import('../../../later');
  return receipt(answer.action === 'accept' ? answer.content.size : 'none');
}
