import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { description: 'Asks the user.' };

export const inputSchema = z.object({ message: z.string() });

export default async function route({ input }: ToolRouteProps<typeof inputSchema>) {
  const { client } = await agent();
  const requestedSchema = z.object({ username: z.string(), email: z.string() });
  return `User response: ${JSON.stringify(await client.elicit({ message: input.message, requestedSchema }))}`;
}
