import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';
import { inspectSources, receipt } from '../../../lib/sources';
import { UnreadableList } from '../../../lib/unreadable-list';

export const config = {
  title: 'Inspect audio files',
  description: 'Read the tags and durations of the audio files under a folder. Changes nothing.',
  annotations: { readOnlyHint: true },
} satisfies ToolConfig;

export const inputSchema = z.object({
  root: z.string().describe('The folder to look in.'),
  maxFiles: z.number().int().min(1).max(256).default(64).describe('Stop after this many files.'),
});

export const resultSchema = receipt;

export default async function Inspect({ input, signal }: ToolRouteProps<typeof inputSchema>) {
  const found = await inspectSources(input, { signal });

  return (
    <Agent.Result value={found}>
      <Agent.Markdown>Inspected **{found.files.length}** audio files.</Agent.Markdown>
      <UnreadableList files={found.unreadable} />
    </Agent.Result>
  );
}
