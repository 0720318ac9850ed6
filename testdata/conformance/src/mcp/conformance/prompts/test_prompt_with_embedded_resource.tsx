import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { description: 'Embeds a resource.' };

export const inputSchema = z.object({ resourceUri: z.string() });

export default function route({ input }: PromptRouteProps<typeof inputSchema>) {
  return (
    <>
      <Agent.Resource
        uri={input.resourceUri}
        name="embedded"
        mimeType="text/plain"
        text="Embedded resource content for testing."
      />
      <Agent.Text>Please process the embedded resource above.</Agent.Text>
    </>
  );
}
