import type { ToolRouteProps } from 'agent-bundle';
import * as z from 'zod';

export const config = { description: 'Is no task.' };
export const inputSchema = z.object({ name: z.string() });

export default function route({ input }: ToolRouteProps<typeof inputSchema>) {
  return `Hello, ${input.name}!`;
}
