import type { ToolRouteProps } from 'agent-bundle';
import * as z from 'zod';

export const config = { description: 'Gives text of a length.', task: true };
export const inputSchema = z.object({ length: z.number() });

export default function route({ input }: ToolRouteProps<typeof inputSchema>) {
  return 'x'.repeat(input.length);
}
