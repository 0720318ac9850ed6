// Where traces plug into the pipeline. Only a project with +instrumentation.ts has any: see node/instrument.ts.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { Call } from './call.ts';

/** A trace as text that can be sent or stored: `traceparent` and its like. */
export type Carrier = Readonly<Record<string, string | undefined>>;

export interface Telemetry {
  /** The trace that the running code is in. */
  carrier(): Carrier;
  /** Runs a route in a span of its own, in the carrier's trace. */
  span(name: string, carrier: Carrier | undefined, run: () => Promise<AgentDocument>): Promise<AgentDocument>;
  /** Runs a route, and notes on its request's span which it was and how it failed. */
  route(call: Call, run: (call: Call) => Promise<AgentDocument>): Promise<AgentDocument>;
  /** Runs work in the trace of an HTTP request's headers. */
  continuing<T>(headers: Headers, work: () => T): T;
  /** Runs work whose spans nobody wants. */
  unsampled<T>(work: () => T): T;
}

const plugged = new WeakMap<Artifact, Telemetry>();

export function plugTelemetry(artifact: Artifact, telemetry: Telemetry): void {
  plugged.set(artifact, telemetry);
}

export function telemetryOf(artifact: Artifact): Telemetry | undefined {
  return plugged.get(artifact);
}
