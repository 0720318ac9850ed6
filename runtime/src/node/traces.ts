// What routec adds to a trace, through OpenTelemetry's API. The MCP SDK makes the span and the metric of an
// MCP request, and the project's +instrumentation.ts decides where they go.

import { randomBytes } from 'node:crypto';
import type { AgentDocument } from '@agent-bundle/runtime';
import {
  type Context,
  context,
  propagation,
  ROOT_CONTEXT,
  SpanStatusCode,
  TraceFlags,
  trace,
} from '@opentelemetry/api';
import { errorOf } from '../document/document.ts';
import { messageOf } from '../error/error.ts';
import type { Call } from '../request/call.ts';
import { describeFault, reportFault } from '../request/fault.ts';
import type { Carrier, Telemetry } from '../request/telemetry.ts';

type Run = (call: Call) => Promise<AgentDocument>;

export const traces: Telemetry = {
  carrier() {
    const carrier = {};
    propagation.inject(context.active(), carrier);
    return carrier;
  },
  span: (name, carrier, run) => inSpan(name, propagation.extract(ROOT_CONTEXT, carrier ?? {}), run),
  route(call, run) {
    return call.surface === 'mcp'
      ? noted(call, run)
      : traces.span(call.routeId, call.observed?.event ? {} : inherited(), () => noted(call, run));
  },
  continuing(headers, work) {
    // An HTTP span of the server around this one has continued the headers already.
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

function inSpan(name: string, parent: Context, run: () => Promise<AgentDocument>): Promise<AgentDocument> {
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
