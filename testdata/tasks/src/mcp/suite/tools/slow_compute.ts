import { setTimeout as delay } from 'node:timers/promises';
import type { ToolRouteProps } from 'agent-bundle';
import * as z from 'zod';

export const config = { description: 'Sleeps.', task: true };
export const inputSchema = z.object({ seconds: z.number(), label: z.string().optional() });

export default async function route({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  return delay(input.seconds * 1000, `Computed ${input.label}`, { signal });
}
