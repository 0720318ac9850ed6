import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { cli: true } satisfies ToolConfig;
export const inputSchema = z.object({ name: z.string() });

export default function Greet({ input }: ToolRouteProps<typeof inputSchema>) {
  console.log('greeting');
  return <Agent.Text>Hello, {input.name}.</Agent.Text>;
}
