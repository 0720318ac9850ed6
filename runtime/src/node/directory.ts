// Codex and Agent Plugins clients start a server in the plugin's directory, and Cursor starts hooks there.
// A relative path must not lead into it: Codex stops running a plugin's hooks once any file there changes.

import { mkdirSync, mkdtempSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import type { Artifact } from '../artifact/artifact.ts';
import { environmentOf } from './environment.ts';

/** Moves a process that was started inside the plugin to `<stateRoot>/files`. */
export function leavePlugin(artifact: Artifact): void {
  if (!isInside(artifact.root)) {
    return;
  }
  try {
    // Change to the home directory first, so that a relative ROUTEC_STATE_DIR is resolved from there.
    process.chdir(homedir());
    const { plugin } = environmentOf(artifact);
    if (plugin.state === 'available') {
      enter(join(plugin.value.stateRoot, 'files'));
    }
  } catch {
    enterTemporary(artifact);
  }
}

function isInside(root: string): boolean {
  try {
    return `${process.cwd()}${sep}`.startsWith(root + sep);
  } catch {
    // The directory has been removed, so nothing can be written there.
    return false;
  }
}

/** For a user whose home directory is missing or read-only. */
function enterTemporary({ entry }: Artifact): void {
  try {
    enter(mkdtempSync(join(tmpdir(), 'routec-files-')));
  } catch (error) {
    console.error(`${entry.name}: there is no directory to write to: ${(error as Error).message}`);
  }
}

function enter(directory: string): void {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  process.chdir(directory);
  process.env.PWD = directory;
}
