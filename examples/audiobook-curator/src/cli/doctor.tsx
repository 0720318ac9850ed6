import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';
import { ffmpeg } from '../lib/ffmpeg';
import { libraryRoot } from '../lib/library';
import { inspectSources } from '../lib/sources';

export const config = {
  description: 'Check that ffmpeg is installed and that the library can be read.',
  positionals: ['root'],
} satisfies CliConfig;

export const inputSchema = z.object({
  root: z.string().optional().describe("The library's folder, if not $AUDIOBOOK_LIBRARY."),
});

async function check(name: string, probe: () => Promise<string>) {
  try {
    return { name, ok: true, detail: await probe() };
  } catch (error) {
    return { name, ok: false, detail: (error as Error).message };
  }
}

export default async function Doctor({ input, signal }: CliRouteProps<typeof inputSchema>) {
  const checks = await Promise.all([
    check('ffmpeg', async () => (await ffmpeg(['-version'], signal)).split(' Copyright')[0] ?? ''),
    check('library', async () => {
      const { files, unreadable } = await inspectSources({ root: input.root ?? libraryRoot() }, { signal });
      if (unreadable.length > 0) {
        throw new Error(`cannot read ${unreadable.map(({ path }) => path).join(', ')}`);
      }
      return `${files.length} audio files`;
    }),
  ]);
  const failed = checks.filter(({ ok }) => !ok).map(({ name }) => name);
  return (
    <Agent.Result value={{ checks }}>
      <Agent.Markdown>
        {checks.map(({ name, ok, detail }) => `- **${name}** ${ok ? 'ok' : 'failed'}: ${detail}\n`)}
      </Agent.Markdown>
      {failed.length > 0 && <Agent.Error code="unhealthy">Needs attention: {failed.join(', ')}.</Agent.Error>}
    </Agent.Result>
  );
}
