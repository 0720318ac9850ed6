import { isAbsolute, relative, sep } from 'node:path';
import { Agent } from '@agent-bundle/runtime';
import { libraryRoot } from '../../lib/library';

export const config = {
  description: "Remind the agent that the library's index does not follow its edits.",
  targets: ['claude', 'codex', 'cursor'],
} satisfies EventConfig;

export default function Saved({ canonical }: EventRouteProps<'file/saved'>) {
  const saved = (canonical.payload.filePaths?.value ?? [])
    .map((file) => relative(libraryRoot(), file))
    .filter((file) => !isAbsolute(file) && file.split(sep)[0] !== '..');
  if (saved.length === 0) {
    return undefined;
  }
  return (
    <Agent.Context>
      You changed {saved.join(', ')} in the audiobook library. When you are done, run the plugin's
      rebuild-index script, or the catalog may be out of date.
    </Agent.Context>
  );
}
