import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const inputSchema = z.object({ text: z.string() });

export default ({ input }: { input: { text: string } }) => <Agent.Markdown>{input.text}</Agent.Markdown>;
