import { agent } from '@agent-bundle/runtime';

export const config = {
  description:
    'Shows the agents around you, the files that each has edited, and the warnings that you caused.',
  annotations: { readOnlyHint: true },
  providers: ['agent-topology'],
} satisfies ToolConfig;

export default async function status() {
  return (await agent()).providers.agentTopology;
}
