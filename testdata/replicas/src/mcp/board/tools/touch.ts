import { agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ uris: z.array(z.string()) });

export default async function touch({ input }: ToolRouteProps<typeof inputSchema>) {
  const { client } = await agent();
  for (const uri of input.uris) {
    client.notifyResourceUpdated(uri);
  }
  client.notifyListChanged('tools');
  return 'touched';
}
