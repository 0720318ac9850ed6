// The process of an MCP server: its environment, its choice of transport, and its end.

import type { Artifact } from '../artifact/artifact.ts';
import type { Entry } from '../artifact/entry.ts';
import type { Opening } from '../mcp/opening.ts';
import type { Service } from '../mcp/service.ts';
import { readArtifact } from '../node/artifact.ts';
import { cacheCompiledCode } from '../node/compile-cache.ts';
import { launcher } from '../node/launcher.ts';
import { claimStdout, mapStderr } from '../node/stdout.ts';
import { missingEnvironment } from './settings.ts';
import { serveStdio } from './stdio.ts';

export interface Startup {
  /** Answers the first messages on stdio while nothing else is loaded. */
  opening?: Opening;
  load(): Promise<Service>;
}

/** How long a route's clean-up may keep the process once the server has stopped. */
const lingerMs = 500;
/** How long the artifact's own clean-up, such as a provider's `dispose`, may take. */
const closeMs = 5000;

/** `ready` sets the process up for the project's code, once. `Startup.load` is called only after it. */
type Prepare = (artifact: Artifact, ready: () => Promise<void>) => Startup;

export function launch(entry: Entry, prepare: Prepare): void {
  serve(entry, prepare).catch(async (error: unknown) => {
    const { describeFault } = await import('./ready.ts');
    console.error(`${entry.name}: ${describeFault(error)}`);
    process.exit(1);
  });
}

async function serve(entry: Entry, prepare: Prepare): Promise<void> {
  const argv = process.argv.slice(2);
  const artifact = readArtifact(entry);
  const http = argv.length > 0 ? (await import('./options.ts')).readOptions(artifact, argv) : undefined;
  const missing = missingEnvironment(artifact);
  if (missing) {
    console.error(missing);
    process.exit(1);
  }
  let readying: Promise<void> | undefined;
  const ready = () => {
    readying ??= import('./ready.ts').then(({ ready }) => ready(artifact, http ? 'http' : 'stdio'));
    return readying;
  };
  const startup = prepare(artifact, ready);
  const load = async () => {
    await ready();
    cacheCompiledCode();
    mapStderr();
    surviveStrayErrors(entry.name, (await import('./ready.ts')).describeFault);
    return startup.load();
  };
  const stopped = new Promise<void>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
      process.once(signal, () => resolve());
    }
    if (http) {
      launcher.onHttp?.(resolve);
    }
  });
  try {
    if (http) {
      const service = await load();
      await (await import('./http.ts')).serveHttp(artifact, service, http, stopped);
    } else {
      // With instrumentation, the SDK answers everything, because the quick answers from the table would have
      // no span.
      const opening = entry.instrumentation ? undefined : startup.opening;
      await serveStdio({ name: entry.name, opening, load }, claimStdout(), stopped);
    }
  } finally {
    // Flushing the telemetry comes last, and gets a `closeMs` of its own.
    setTimeout(() => process.exit(), entry.instrumentation ? 2 * closeMs : closeMs).unref();
    await artifact.close();
  }
  setTimeout(() => process.exit(), lingerMs).unref();
}

/** A promise or a timer that one route left behind must not end every other caller's work. */
function surviveStrayErrors(name: string, describe: (error: unknown) => string): void {
  const report = (what: string) => (error: unknown) => console.error(`${name}: ${what}:`, describe(error));
  process.on('unhandledRejection', report('unhandled rejection'));
  process.on('uncaughtException', report('uncaught exception'));
}
