// A custom CLI: the user's own `main(argv)`. It owns its signals and its output.

import type { Entry } from '../artifact/entry.ts';
import { loadRoute } from '../artifact/load.ts';
import { instrument, openArtifact } from '../node/open.ts';
import { sealPlugin } from '../node/seal.ts';
import { mapStderr } from '../node/stdout.ts';
import { describeFault } from '../request/fault.ts';
import { exitCodes, quitOnClosedPipe } from '../terminal/process.ts';

export async function start(entry: Entry): Promise<void> {
  mapStderr();
  quitOnClosedPipe(() => process.exit());
  try {
    const artifact = openArtifact(entry);
    sealPlugin(artifact);
    // Its work may go on after `main` has returned.
    process.once('beforeExit', artifact.close);
    await instrument(artifact);
    const { module } = await loadRoute(artifact, 'entry:cli');
    const code = await (module.main as (argv: string[]) => unknown)(process.argv.slice(2));
    if (typeof code === 'number') {
      process.exitCode = code;
    }
  } catch (error) {
    process.stderr.write(`${describeFault(error)}\n`);
    process.exitCode = exitCodes.failure;
  }
}
