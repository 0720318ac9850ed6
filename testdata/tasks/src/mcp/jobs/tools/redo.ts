import type { ToolRouteProps } from 'agent-bundle';
import { gated, work } from '../../../work.ts';

export const config = {
  description: 'Waits for a file, and may be run again.',
  task: true,
  annotations: { idempotentHint: true },
};
export const inputSchema = gated;

export default function route({ input }: ToolRouteProps<typeof inputSchema>) {
  return work(input);
}
