import { libraryRoot, writeIndex } from '../lib/library';
import { inspectSources } from '../lib/sources';

export const config = {
  description: "Read every file's tags into the library's index.",
} satisfies ScriptConfig;

export default async function rebuildIndex({ argv: [root = libraryRoot()], signal }: ScriptRouteProps) {
  const { files } = await inspectSources({ root }, { signal });
  return `Indexed ${files.length} files in ${await writeIndex(root, files)}`;
}
