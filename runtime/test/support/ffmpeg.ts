import { spawnSync } from 'node:child_process';

/** The reason to skip a test that needs ffmpeg. In CI such a test runs, and fails without it. */
export const noFfmpeg =
  spawnSync('ffmpeg', ['-version']).error && process.env.CI !== 'true' && 'ffmpeg is not installed';
