import { libraryRoot, writeIndex } from '../lib/library';
import { inspectSources } from '../lib/sources';

export const config = {
  description: "Read every file's tags into the library's index.",
} satisfies ScriptConfig;

export default async function rebuildIndex({ argv: [root = libraryRoot()], signal }: ScriptRouteProps) {
  const found = await inspectSources({ root }, { signal });
  const skipped = found.unreadable.map(({ path, reason }) => `Could not read ${path}: ${reason}`);
  return [`Indexed ${found.files.length} files in ${await writeIndex(root, found)}`, ...skipped].join('\n');
}
