import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { EventPayload } from 'agent-bundle';

const patchHeader = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The files of a worktree that a tool call is about to write, relative to its top. */
export function editedPaths({ toolInput, cwd }: EventPayload<'tool/before'>, worktree: string): string[] {
  const input = toolInput?.value ?? {};
  // Claude Code names one file. Codex sends a patch.
  const named = input.file_path ?? input.notebook_path;
  const patched = [...String(input.command).matchAll(patchHeader)].map(([, file]) => file.trim());
  const files = typeof named === 'string' ? [named] : patched;
  const paths = files.map((file) => relative(worktree, realPath(resolve(cwd?.value ?? worktree, file))));
  return [...new Set(paths)].filter((path) => !path.startsWith(`..${sep}`));
}

/** The workspace's root has its links resolved, so the file needs the same, even if it is new. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}
