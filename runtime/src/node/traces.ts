// What routec adds to a trace, through OpenTelemetry's API. The MCP SDK makes the span and the metric of an
// MCP request, and the project's +instrumentation.ts decides where they go.

import { randomBytes } from 'node:crypto';
import type { AgentDocument } from '@agent-bundle/runtime';
import {
  type Attributes,
  context,
  metrics,
  propagation,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  TraceFlags,
  trace,
} from '@opentelemetry/api';
import { wireName } from '../artifact/name.ts';
import { errorOf } from '../document/document.ts';
import { messageOf } from '../error/error.ts';
import type { Call } from '../request/call.ts';
import { describeFault, reportFault } from '../request/fault.ts';
import type { Carrier, Telemetry } from '../request/telemetry.ts';

type Run = (call: Call) => Promise<AgentDocument>;

/** In seconds. The first are those of the conventions for MCP. */
const requestBuckets = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300];
const taskBuckets = [0.1, 0.5, 1, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];

const nameAttributes = new Map([
  ['tools/call', 'gen_ai.tool.name'],
  ['prompts/get', 'gen_ai.prompt.name'],
]);

export const traces: Telemetry = {
  carrier() {
    const carrier = {};
    propagation.inject(context.active(), carrier);
    return carrier;
  },
  async task(routeId, carrier, run) {
    const record = stopwatch('routec.task.duration', taskBuckets);
    const document = await inSpan(`task ${routeId}`, carrier, run);
    const code = failureOf(document);
    record({ 'routec.route.id': routeId, ...(code !== undefined && { 'error.type': code }) });
    return document;
  },
  refusal({ method, route, meta }, work) {
    const record = stopwatch('mcp.server.operation.duration', requestBuckets);
    const key = nameAttributes.get(method);
    const attributes = {
      'mcp.method.name': method,
      ...(key && { [key]: wireName(route) }),
      'network.transport': 'tcp',
      'network.protocol.name': 'http',
      'error.type': 'insufficient_scope',
    };
    const name = key ? `${method} ${wireName(route)}` : method;
    const carrier = Object.entries(meta ?? {}).filter(([, value]) => typeof value === 'string');
    const parent = propagation.extract(context.active(), Object.fromEntries(carrier));
    const options = { kind: SpanKind.SERVER, attributes };
    return trace.getTracer('routec').startActiveSpan(name, options, parent, async (span) => {
      span.setAttributes({ 'routec.route.id': route.id, 'routec.error.code': 'insufficient-scope' });
      await work();
      span.setStatus({ code: SpanStatusCode.ERROR }).end();
      record(attributes);
    });
  },
  route(call, run) {
    return call.surface === 'mcp'
      ? noted(call, run)
      : inSpan(call.routeId, call.observed?.event ? {} : inherited(), () => noted(call, run));
  },
  continuing(headers, work) {
    // If the enclosing server has an HTTP span, that span is already in the headers' trace, so it is the
    // parent.
    const active = context.active();
    const parent = trace.getSpan(active) ? active : propagation.extract(active, Object.fromEntries(headers));
    return context.with(parent, work);
  },
  unsampled(work) {
    const [traceId, spanId] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex')) as [string, string];
    const parent = trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: TraceFlags.NONE });
    return context.with(parent, work);
  },
};

/** The trace of whatever started a command. */
function inherited(): Carrier {
  const { TRACEPARENT: traceparent, TRACESTATE: tracestate, BAGGAGE: baggage } = process.env;
  return { traceparent, tracestate, baggage };
}

/** Gives the function that records the seconds since now. */
function stopwatch(metric: string, explicitBucketBoundaries: number[]): (attributes: Attributes) => void {
  const began = performance.now();
  const options = { unit: 's', advice: { explicitBucketBoundaries } };
  const histogram = metrics.getMeter('routec').createHistogram(metric, options);
  return (attributes) => histogram.record((performance.now() - began) / 1000, attributes);
}

function inSpan(
  name: string,
  carrier: Carrier | undefined,
  run: () => Promise<AgentDocument>,
): Promise<AgentDocument> {
  const parent = propagation.extract(ROOT_CONTEXT, carrier ?? {});
  return trace.getTracer('routec').startActiveSpan(name, {}, parent, async (span) => {
    try {
      const document = await run();
      const code = failureOf(document);
      if (code !== undefined) {
        span.setAttribute('error.type', code).setStatus({ code: SpanStatusCode.ERROR });
      }
      return document;
    } finally {
      span.end();
    }
  });
}

async function noted(call: Call, run: Run): Promise<AgentDocument> {
  const span = trace.getActiveSpan()?.setAttribute('routec.route.id', call.routeId);
  const onFault = (error: unknown) => {
    const name = error instanceof Error ? error.name : undefined;
    span?.recordException({ name, message: messageOf(error), stack: describeFault(error) });
    reportFault(call, error);
  };
  const document = await run({ ...call, onFault });
  const code = failureOf(document);
  if (code !== undefined) {
    span?.setAttribute('routec.error.code', code);
  }
  return document;
}

/** A round that stopped to ask for input has not failed. */
function failureOf(document: AgentDocument): string | undefined {
  const error = errorOf(document);
  return error && error.code !== 'input-required' ? (error.code ?? '_OTHER') : undefined;
}
