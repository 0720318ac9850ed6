import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

export class MissingFfmpeg extends Error {
  constructor() {
    super('ffmpeg is not on PATH. Install it with your package manager, then try again.');
  }
}

/** Runs ffmpeg with no shell, and gives what it printed. */
export function ffmpeg(args: string[], signal: AbortSignal): Promise<string> {
  return outputOf(promisify(execFile)('ffmpeg', args, { signal }));
}

/** The same for ffprobe, which comes with ffmpeg. */
export function ffprobe(args: string[], signal: AbortSignal): Promise<string> {
  return outputOf(promisify(execFile)('ffprobe', args, { signal }));
}

async function outputOf(running: Promise<{ stdout: string }>): Promise<string> {
  try {
    return (await running).stdout;
  } catch (error) {
    const { code, stderr } = error as { code?: unknown; stderr?: string };
    if (code === 'ENOENT') {
      throw new MissingFfmpeg();
    }
    throw stderr ? new Error(`ffmpeg failed: ${stderr.trim()}`) : error;
  }
}
