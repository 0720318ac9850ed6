// Runs a built hook as its host would.

import { existsSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { samplePayload } from '../../src/hook/sample.ts';
import { type Running, run } from './process.ts';

type Json = Record<string, unknown>;

export interface HookResult {
  code: number | null;
  /** Undefined when the hook wrote nothing. */
  output?: Json;
  stderr: string;
}

const entryOf = (event: string) => `hooks/${event.replace('/', '-')}`;

export function tableOf(target: string, event: string) {
  return JSON.parse(readFileSync(join(target, 'tables', `${entryOf(event)}.json`), 'utf8'));
}

export function hasHook(target: string, event: string): boolean {
  return existsSync(join(target, `${entryOf(event)}.mjs`));
}

/** Starts a hook and leaves its stdin open. */
export function startHook(target: string, event: string, env?: Record<string, string>): Running {
  const running = run(join(target, `${entryOf(event)}.cjs`), [], env);
  // A hook that refuses its payload does not read the rest.
  running.child.stdin.on('error', () => {});
  return running;
}

/** An object replaces keys of the host's sample payload. A string is the whole of stdin. */
export function payloadFor(target: string, event: string, payload: Json | string = {}): string {
  return typeof payload === 'string'
    ? payload
    : JSON.stringify(samplePayload(tableOf(target, event), event as never, tmpdir(), payload));
}

export async function resultOf({ exited, stdout, stderr }: Running): Promise<HookResult> {
  const code = await exited;
  return { code, output: stdout.text === '' ? undefined : JSON.parse(stdout.text), stderr: stderr.text };
}

export function runHook(
  target: string,
  event: string,
  payload?: Json | string,
  env?: Record<string, string>,
): Promise<HookResult> {
  const text = payloadFor(target, event, payload);
  const running = startHook(target, event, env);
  running.child.stdin.end(text);
  return resultOf(running);
}
