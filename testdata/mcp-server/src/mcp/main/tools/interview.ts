import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export default async function interview() {
  const { client } = await agent();
  const user = await client.elicit({
    message: 'Name?',
    requestedSchema: z.object({ name: z.string().min(2) }),
  });
  if (user.action !== 'accept') {
    return user.action;
  }
  const [reply, roots] = await Promise.all([
    client.sample({
      messages: [{ role: 'user', content: { type: 'text', text: user.content.name } }],
      maxTokens: 9,
    }),
    client.roots(),
  ]);
  return { name: user.content.name, reply: reply.content, roots };
}
