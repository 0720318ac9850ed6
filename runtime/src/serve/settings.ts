// What a server is given, whether it runs by itself or is mounted. This file is on the start path.

import type { Artifact } from '../artifact/artifact.ts';

export const defaultDrainSeconds = 25;

/** Says what to set, if a variable of `requiredEnv` is missing. */
export function missingEnvironment({ entry, table }: Artifact): string | undefined {
  const missing = table.server?.requiredEnv?.filter((name) => !process.env[name]) ?? [];
  return missing.length > 0
    ? `${entry.name}: set ${missing.join(', ')} in the server's environment (see requiredEnv)`
    : undefined;
}
