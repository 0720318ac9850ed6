// A tool that `when` hides shows no schema as a command either: not in its help, and not in a usage error.

import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract } from '../artifact/entry.ts';
import { errorOf } from '../document/document.ts';
import { RequestError } from '../error/error.ts';
import { invoke } from '../request/invoke.ts';

/** What a caller is told in place of the tool's usage, if the tool is hidden now. It never runs the tool. */
export async function whyHidden(
  artifact: Artifact,
  route: RouteContract | undefined,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (route?.kind !== 'tool' || !artifact.entry.routes[route.id]?.when) {
    return undefined;
  }
  let isShown = false;
  const onceAvailable = () => {
    isShown = true;
    throw new RequestError('cancelled', 'Only `when` was asked.');
  };
  const call = { routeId: route.id, surface: 'cli', signal, onceAvailable, skipsMiddleware: true } as const;
  const document = await invoke(artifact, call);
  return isShown ? undefined : errorOf(document)?.message;
}
