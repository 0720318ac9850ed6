// Sends a trace of each request, with its queries, to OTEL_EXPORTER_OTLP_ENDPOINT.
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { registerInstrumentations } from '@opentelemetry/instrumentation';
import { PgInstrumentation } from '@opentelemetry/instrumentation-pg';
import { resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';

export default function instrument({ name, version }: InstrumentationContext) {
  if (!process.env.OTEL_EXPORTER_OTLP_ENDPOINT) {
    return undefined;
  }
  const provider = new NodeTracerProvider({
    resource: resourceFromAttributes({ 'service.name': name, 'service.version': version }),
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter())],
  });
  provider.register();
  // Without requireParentSpan, each poll of the task queue would be a trace of its own.
  registerInstrumentations({ instrumentations: [new PgInstrumentation({ requireParentSpan: true })] });
  return provider;
}

export const dispose = (provider?: NodeTracerProvider) => provider?.shutdown();
