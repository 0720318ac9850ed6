// Runs the project's +instrumentation.ts, before any other code of the project loads. An entry holds this
// file only when the project has that one.

import { createRequire, syncBuiltinESMExports } from 'node:module';
import type { InstrumentationContext } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import { loadRoute } from '../artifact/load.ts';
import { messageOf, RequestError } from '../error/error.ts';
import { disposeOf } from '../providers/provider.ts';
import { plugTelemetry } from '../request/telemetry.ts';
import { traces } from './traces.ts';

interface Running {
  /** Resolves to the function that flushes. */
  readonly started: Promise<() => Promise<void>>;
  users: number;
}

const routeId = 'instrumentation';

/** Servers that are mounted in one process each have a copy of this module, and must share one SDK. */
const key = Symbol.for('routec.instrumentation');
const byRoot: Map<string, Running> = Reflect.get(globalThis, key) ?? new Map();
Reflect.set(globalThis, key, byRoot);

/** Called before anything else registers its clean-up, so that the flush comes last. */
export async function instrument(artifact: Artifact): Promise<void> {
  const running = byRoot.get(artifact.root) ?? { started: start(artifact), users: 0 };
  byRoot.set(artifact.root, running);
  running.users++;
  artifact.onClose(async () => {
    if (--running.users === 0) {
      byRoot.delete(artifact.root);
      const flush = await running.started.catch(() => undefined);
      await flush?.();
    }
  });
  await running.started;
  plugTelemetry(artifact, traces);
}

async function start(artifact: Artifact): Running['started'] {
  const { module, contract } = await loadRoute(artifact, routeId);
  const { entry, table } = artifact;
  const told: InstrumentationContext = {
    name: table.plugin.name,
    version: table.plugin.version,
    entry: entry.name,
  };
  let value: unknown;
  try {
    value = await (module.default as (context: object) => unknown)(Object.freeze(told));
  } catch (cause) {
    throw new RequestError('load-failed', `${contract.source} failed: ${messageOf(cause)}`, { cause });
  }
  // OpenTelemetry patches a module when it is required, and bundled code imports these two.
  for (const name of ['http', 'https']) {
    createRequire(entry.url)(name);
  }
  syncBuiltinESMExports();
  return () => disposeOf(routeId, module, value);
}
