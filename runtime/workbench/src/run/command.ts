// Runs a command or a script as a terminal would, and reads its `--ndjson` output.

import type { AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import { flagsOf } from '../../../src/cli/flags.ts';
import { type JsonObject, nameOf, type Route } from '../catalog.ts';
import { asText } from '../dom.ts';
import type { Schema } from '../form/schema.ts';
import { textBlock } from '../show/code.ts';
import { run } from './feed.ts';
import { type Result, verdictOf } from './report.ts';
import type { Running } from './running.ts';

export const scriptInput: Schema = {
  properties: {
    argv: { type: 'array', items: { type: 'string' }, description: 'The words of the command line.' },
  },
};

type Line = ({ type: 'progress' } & AgentProgress) | { type: 'result'; document: AgentDocument };

export async function runCommand(
  route: Route,
  host: string,
  input: JsonObject,
  running: Running,
): Promise<Result> {
  const request =
    route.kind === 'script'
      ? { host, entry: `scripts/${nameOf(route)}`, args: ['--ndjson', ...((input.argv ?? []) as string[])] }
      : { host, entry: 'bin', args: [...nameOf(route).split('/'), ...optionsOf(route, input)] };
  let document: AgentDocument | undefined;
  let code = 0;
  const printed: string[] = [];
  await run('command', request, running.signal, (event) => {
    const line = event.type === 'output' ? parse(event.text) : undefined;
    if (line?.type === 'progress') {
      running.progress(line);
    } else if (line?.type === 'result') {
      document = line.document;
    } else if (event.type === 'output' || event.type === 'log') {
      printed.push(event.text);
      running.log(event.text);
    } else if (event.type === 'exit') {
      code = event.code;
    } else {
      running.hear(event);
    }
  });
  const transcript = [`$ ${request.entry} ${request.args.join(' ')}`, ...printed, `exit code ${code}`];
  return {
    verdict: verdictOf(code !== 0),
    document,
    views: { Process: () => textBlock(transcript.join('\n')) },
  };
}

function parse(text: string): Line | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A route's own flag takes the place of a built-in one, which would then set a member of the input. */
function optionsOf({ inputSchema }: Route, input: JsonObject): string[] {
  const own = new Set(flagsOf(inputSchema).map(({ name }) => name));
  const format = own.has('ndjson') ? [] : ['--ndjson'];
  if (!own.has('input')) {
    return [...format, `--input=${JSON.stringify(input)}`];
  }
  const members = Object.entries(input).flatMap(([name, value]) =>
    [value].flat().map((item) => `--${name}=${asText(item)}`),
  );
  return [...format, ...members];
}
