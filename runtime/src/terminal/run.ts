// Runs a command's or a script's route, and prints its progress and its document.

import type { AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import { errorOf } from '../document/document.ts';
import type { Call } from '../request/call.ts';
import { describeFault } from '../request/fault.ts';
import { invoke } from '../request/invoke.ts';
import { exitCodes } from './process.ts';
import { progressLine } from './progress.ts';
import { isTerminal, type Output, type Streams } from './streams.ts';
import { toMarkdown, toTerminal } from './text.ts';

export type Format = 'json' | 'ndjson';

/** Gives the exit code. `screen` sees the document before it is printed, and may throw. */
export async function runRoute(
  artifact: Artifact,
  call: Call,
  streams: Streams,
  format?: Format,
  screen?: (document: AgentDocument) => void,
): Promise<number> {
  const stdout = (format && streams.claim?.()) || streams.stdout;
  const line = progressLine(streams.stderr);
  const asEvent = (progress: AgentProgress) =>
    void stdout.write(`${JSON.stringify({ type: 'progress', ...progress })}\n`);
  const faults: string[] = [];
  const document = await invoke(artifact, {
    ...call,
    progress: format === 'ndjson' ? asEvent : line.show,
    onFault: (error) => faults.push(describeFault(error)),
  });
  line.clear();
  if (call.signal?.aborted) {
    return exitCodes.SIGINT;
  }
  screen?.(document);
  print(document, stdout, format);
  // Print each error once. A fault's stack already starts with its message, unless middleware has reworded
  // it.
  const isTold = (message: string) =>
    faults.some((fault) => !artifact.entry.routes[call.routeId]?.middleware || fault.includes(message));
  const errors = document.root.children.flatMap((node) =>
    node.kind === 'error' && !isTold(node.message) ? `Error: ${node.message}` : [],
  );
  for (const problem of [...faults, ...errors]) {
    streams.stderr.write(`${problem}\n`);
  }
  return errorOf(document) ? exitCodes.failure : exitCodes.success;
}

function print(document: AgentDocument, stdout: Output, format?: Format): void {
  const [first] = document.root.children;
  if (format === 'ndjson') {
    stdout.write(`${JSON.stringify({ type: 'result', document })}\n`);
  } else if (format === 'json') {
    const hasValue = document.status === 'success' && document.value !== undefined;
    stdout.write(`${JSON.stringify(hasValue ? document.value : document, null, 2)}\n`);
  } else if (isTerminal(stdout)) {
    stdout.write(toTerminal(document, !process.env.NO_COLOR));
  } else if (first?.kind === 'binary') {
    stdout.write(Buffer.from(first.data, 'base64'));
  } else {
    stdout.write(toMarkdown(document));
  }
}
