import { constants, copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, parse, resolve } from 'node:path';
import { Agent } from '@agent-bundle/runtime';
import { Suspense } from 'react';
import { z } from 'zod';
import { ffmpeg, MissingFfmpeg } from '../../../lib/ffmpeg';

export const config = {
  title: 'Convert an audio file',
  description: 'Write a copy of an audio file in another format, beside it. Never overwrites. Needs ffmpeg.',
  annotations: { destructiveHint: false, openWorldHint: false },
  cli: true,
  timeoutMs: 30 * 60 * 1000,
} satisfies ToolConfig;

export const inputSchema = z.object({
  source: z.string().describe('The audio file to convert.'),
  format: z.enum(['m4b', 'mp3', 'opus']).default('m4b').describe('The format of the copy.'),
  kilobits: z.number().int().min(16).max(256).default(64).describe('The bit rate, in kbit/s.'),
});

export const resultSchema = z.object({ output: z.string() });

type Props = ToolRouteProps<typeof inputSchema>;

export default function Convert(props: Props) {
  return (
    <Suspense fallback={<Agent.Progress completed={0} total={1} message="Converting" />}>
      <Conversion {...props} />
    </Suspense>
  );
}

async function Conversion({ input, signal }: Props) {
  const source = resolve(input.source);
  const { dir, name } = parse(source);
  const output = join(dir, `${name}.${input.format}`);
  // ffmpeg writes elsewhere, so that a failed or cancelled run leaves no half file in the library.
  const scratch = await mkdtemp(join(tmpdir(), 'curator-'));
  try {
    const draft = join(scratch, `draft.${input.format}`);
    await ffmpeg(
      ['-nostdin', '-v', 'error', '-i', `file:${source}`, '-vn', '-b:a', `${input.kilobits}k`, draft],
      signal,
    );
    await copyFile(draft, output, constants.COPYFILE_EXCL);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
  return (
    <Agent.Result value={{ output }}>
      <Agent.Text>Wrote {output}</Agent.Text>
    </Agent.Result>
  );
}

export function mapError(error: NodeJS.ErrnoException & { dest?: string }) {
  if (error instanceof MissingFfmpeg) {
    return { code: 'ffmpeg-missing', message: error.message };
  }
  return error.code === 'EEXIST'
    ? { code: 'output-exists', message: `${error.dest} exists already.` }
    : undefined;
}
