// Runs the CLI or a script as its process would.

import type { CommandResult, TestContext } from 'agent-bundle/test';
import type { Artifact } from '../artifact/artifact.ts';
import { loadRoute } from '../artifact/load.ts';
import { runCli } from '../cli/main.ts';
import { describeFault } from '../request/fault.ts';
import { runScript } from '../script/main.ts';
import { exitCodes } from '../terminal/process.ts';
import type { Streams } from '../terminal/streams.ts';
import { capture } from './capture.ts';
import { place, placeRoute } from './project.ts';
import type { World } from './world.ts';

export function cli(world: World, context: TestContext, argv: readonly string[]): Promise<CommandResult> {
  const placed = place({ entry: 'bin', what: 'CLI', known: () => [] }, context.target);
  return capture(context.signal, (streams, signal) =>
    world.once(placed, (artifact) =>
      artifact.routes.has('entry:cli')
        ? runMain(artifact, argv, streams)
        : runCli(artifact, argv, streams, signal),
    ),
  );
}

export function script(
  world: World,
  context: TestContext,
  id: string,
  argv: readonly string[],
): Promise<CommandResult> {
  const placed = placeRoute(id, id.replace('script:', 'scripts/'), context.target);
  return capture(context.signal, (streams, signal) =>
    world.once(placed, (artifact) => runScript(artifact, id, argv, streams, signal)),
  );
}

/** A custom CLI. */
async function runMain(artifact: Artifact, argv: readonly string[], { stderr }: Streams): Promise<number> {
  try {
    const { module } = await loadRoute(artifact, 'entry:cli');
    const code = await (module.main as (argv: string[]) => unknown)([...argv]);
    return typeof code === 'number' ? code : exitCodes.success;
  } catch (error) {
    stderr.write(`${describeFault(error)}\n`);
    return exitCodes.failure;
  }
}
