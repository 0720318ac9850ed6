import { Agent } from '@agent-bundle/runtime';

export const config = { description: 'Embeds a resource.' };

export default function route() {
  return (
    <Agent.Resource
      uri="test://embedded-resource"
      name="embedded"
      mimeType="text/plain"
      text="This is an embedded resource content."
    />
  );
}
