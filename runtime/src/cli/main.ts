// The generated CLI: finds the command, reads its arguments and runs its route.

import type { Artifact } from '../artifact/artifact.ts';
import type { Entry } from '../artifact/entry.ts';
import { errorOf } from '../document/document.ts';
import { openArtifact } from '../node/open.ts';
import { exitCodes, runProcess } from '../terminal/process.ts';
import { runRoute } from '../terminal/run.ts';
import { type Output, processStreams, type Streams } from '../terminal/streams.ts';
import { inputOf, readArguments, type Signature, signatureOf, UsageError } from './arguments.ts';
import { type Command, commandTree, findCommand } from './commands.ts';
import { helpFor } from './help.ts';
import { whyHidden } from './hidden.ts';

export function start(entry: Entry): void {
  runProcess(
    () => openArtifact(entry),
    (artifact, signal) => runCli(artifact, process.argv.slice(2), processStreams(), signal),
  );
}

/** Runs one command line, and gives its exit code. */
export async function runCli(
  artifact: Artifact,
  argv: readonly string[],
  streams: Streams,
  signal: AbortSignal,
): Promise<number> {
  const root = commandTree(artifact.table.plugin.name, artifact.routes.values());
  const asksForHelp = argv[0] === 'help' && !root.children.has('help');
  const [command, args] = findCommand(root, asksForHelp ? [...argv.slice(1), '-h'] : argv);
  const showUsage = async (output: Output, text: string, exitCode: number) => {
    const refusal = await whyHidden(artifact, command.route, signal);
    if (refusal !== undefined) {
      streams.stderr.write(`Error: ${refusal}\n`);
      return exitCodes.failure;
    }
    output.write(text);
    return exitCode;
  };
  try {
    if (!command.route) {
      return runGroup(artifact, command, args, streams);
    }
    const signature = signatureOf(command.route);
    const read = readArguments(signature, args);
    if (read.help) {
      return await showUsage(streams.stdout, helpFor(command), exitCodes.success);
    }
    const call = { routeId: command.route.id, surface: 'cli', input: await inputOf(read), signal } as const;
    return await runRoute(artifact, call, streams, read.format, (document) => {
      const error = errorOf(document);
      if (error?.code === 'invalid-input') {
        throw new UsageError(inFlagTerms(error.message, signature));
      }
    });
  } catch (error) {
    if (!(error instanceof UsageError)) {
      throw error;
    }
    const name = command.words.join(' ');
    return showUsage(
      streams.stderr,
      `${name}: ${error.message}\nRun '${name} --help' for usage.\n`,
      exitCodes.usage,
    );
  }
}

function runGroup({ table }: Artifact, group: Command, [word]: readonly string[], streams: Streams): number {
  const isRoot = group.words.length === 1;
  const help = helpFor(group, isRoot ? table.plugin.description : undefined);
  if (word === undefined) {
    streams.stderr.write(help);
    return exitCodes.usage;
  }
  if (word === '--help' || word === '-h' || (word === '--version' && isRoot)) {
    streams.stdout.write(word === '--version' ? `${table.plugin.version}\n` : help);
    return exitCodes.success;
  }
  const problem = word.startsWith('-')
    ? `${word} must follow a command`
    : `unknown command ${JSON.stringify(word)}`;
  throw new UsageError(`${problem}; the commands are ${[...group.children.keys()].sort().join(', ')}`);
}

/** Rewrites the property names in a validation message as the flags that the user typed. */
function inFlagTerms(message: string, { flags, positionals }: Signature): string {
  return message.replace(/(?<=^|[:;] )[\w-]+(?=[.[:])/g, (property) => {
    const flag = flags.find((other) => other.property === property);
    if (!flag) {
      return property;
    }
    return positionals.includes(flag) ? `<${flag.name}>` : `--${flag.name}`;
  });
}
