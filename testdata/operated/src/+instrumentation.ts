import { metrics } from '@opentelemetry/api';
import { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { registerInstrumentations } from '@opentelemetry/instrumentation';
import { PgInstrumentation } from '@opentelemetry/instrumentation-pg';
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';

export default function instrument({ name, version, entry }: InstrumentationContext) {
  console.log(`instrumented ${name} ${version} ${entry}`);
  if (process.env.BREAK_INSTRUMENTATION) {
    throw new Error('no collector is configured');
  }
  if (!process.env.OTEL_EXPORTER_OTLP_ENDPOINT) {
    return [];
  }
  // Neither sends anything within a test's time, so what arrives was flushed.
  const hour = 3_600_000;
  const batches = new BatchSpanProcessor(new OTLPTraceExporter(), { scheduledDelayMillis: hour });
  const reader = new PeriodicExportingMetricReader({
    exporter: new OTLPMetricExporter(),
    exportIntervalMillis: hour,
  });
  const tracing = new NodeTracerProvider({ spanProcessors: [batches] });
  const metering = new MeterProvider({ readers: [reader] });
  tracing.register();
  metrics.setGlobalMeterProvider(metering);
  registerInstrumentations({ instrumentations: [new PgInstrumentation()] });
  return [tracing, metering];
}

export async function dispose(providers: ReturnType<typeof instrument>) {
  await Promise.all(providers.map((provider) => provider.shutdown()));
  console.error('flushed');
}
