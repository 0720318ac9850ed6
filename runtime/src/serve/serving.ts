// What an HTTP server needs whether it listens by itself or is mounted: its traces, its log and its drain.

import { setTimeout as delay } from 'node:timers/promises';
import type { Artifact } from '../artifact/artifact.ts';
import { type Handler, type HandlerOptions, handlerOf } from '../mcp/handler.ts';
import type { Service } from '../mcp/service.ts';
import { telemetryOf } from '../request/telemetry.ts';

const longestWarning = 300;
const pollMs = 20;
/** How long the errors of the calls that were cut may take to be written. */
const lastWordsMs = 1000;

export interface Serving {
  readonly name: string;
  readonly service: Service;
  readonly handler: Handler;
  /** The requests that a drain waits for, until their responses have ended. */
  readonly calls: ReadonlySet<unknown>;
}

/** Each request, with its `auth.ts`, runs in the trace that its headers name. */
export async function tracedHandlerOf(
  artifact: Artifact,
  service: Service,
  options: HandlerOptions,
): Promise<Handler> {
  const handler = await handlerOf(artifact, service, options);
  const telemetry = telemetryOf(artifact);
  if (!telemetry) {
    return handler;
  }
  return {
    ...handler,
    fetch: (request, actor) => telemetry.continuing(request.headers, () => handler.fetch(request, actor)),
  };
}

export function warningsOf(name: string): (error: Error) => void {
  return (error) => console.error(`${name}: ${error.message.slice(0, longestWarning)}`);
}

/** A stream of notifications has no end to wait for. */
export function isCall(method: string | undefined, mcpMethod: unknown): boolean {
  return method === 'POST' && mcpMethod !== 'subscriptions/listen';
}

/** The calls in flight may finish. The rest are answered with an error. */
export async function drain({ name, service, handler, calls }: Serving, patienceMs: number): Promise<void> {
  await Promise.all([emptied(calls, patienceMs), service.drain?.(patienceMs)]);
  if (calls.size > 0) {
    console.error(`${name}: aborting ${calls.size} unfinished request(s)`);
  }
  await handler.close();
  await delay(pollMs);
  await emptied(calls, lastWordsMs);
}

async function emptied(calls: ReadonlySet<unknown>, patienceMs: number): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (calls.size > 0 && Date.now() < deadline) {
    await delay(pollMs);
  }
}
