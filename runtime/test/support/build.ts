// Builds the projects in testdata/ with the real compiler.

import { execFile } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const repository = join(import.meta.dirname, '../../..');
export const routec = process.env.ROUTEC ?? join(repository, '.cache/bin/routec');

const scratches: string[] = [];
process.on('exit', () => {
  for (const directory of scratches) {
    rmSync(directory, { recursive: true, force: true });
  }
});

/** A new directory outside the repository, removed when the test process ends. */
export function scratch(): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'routec test ')));
  scratches.push(directory);
  return directory;
}

// Every routec that a test starts inherits this, and so keeps out of the user's build cache.
process.env.ROUTEC_CACHE_DIR = scratch();

/**
 * Builds a project, given relative to the repository, and gives its `dist`. That lies where no sources and
 * no node_modules are in reach, under a path with spaces.
 */
export async function build(project: string): Promise<string> {
  const dist = join(scratch(), 'dist');
  await promisify(execFile)(routec, ['build', join(repository, project), '--out', dist]);
  return dist;
}
