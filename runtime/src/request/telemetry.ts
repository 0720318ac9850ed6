// Where traces plug into the pipeline. Only a project with +instrumentation.ts has any: see node/instrument.ts.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { JsonObject, RouteContract } from '../artifact/entry.ts';
import type { Call } from './call.ts';

/** A trace as text that can be sent or stored: `traceparent` and its like. */
export type Carrier = Readonly<Record<string, string | undefined>>;

export interface Refused {
  readonly method: string;
  readonly route: RouteContract;
  readonly meta?: JsonObject;
}

export interface Telemetry {
  /** The trace that the running code is in. */
  carrier(): Carrier;
  /** Measures one run of a task, in a span of its own in the carrier's trace. */
  task(
    routeId: string,
    carrier: Carrier | undefined,
    run: () => Promise<AgentDocument>,
  ): Promise<AgentDocument>;
  /** Gives a request that lacks scopes the span and the metric that the SDK, which never sees it, would have. */
  refusal(request: Refused, work: () => Promise<unknown>): Promise<void>;
  /** Runs a route, and notes on its request's span which it was and how it failed. */
  route(call: Call, run: (call: Call) => Promise<AgentDocument>): Promise<AgentDocument>;
  /** Runs work in the trace of an HTTP request's headers. */
  continuing<T>(headers: Headers, work: () => T): T;
  unsampled<T>(work: () => T): T;
}

const plugged = new WeakMap<Artifact, Telemetry>();

export function plugTelemetry(artifact: Artifact, telemetry: Telemetry): void {
  plugged.set(artifact, telemetry);
}

export function telemetryOf(artifact: Artifact): Telemetry | undefined {
  return plugged.get(artifact);
}

/** Runs work whose spans nobody wants, such as a poll. What it starts is then in no request's trace either. */
export function unsampled<T>(artifact: Artifact, work: () => T): T {
  const telemetry = telemetryOf(artifact);
  return telemetry ? telemetry.unsampled(work) : work();
}
