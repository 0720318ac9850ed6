// A receiver of OTLP over HTTP, in its JSON encoding, on loopback.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Attributes = Record<string, unknown>;

export interface Span {
  name: string;
  kind: number;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  status: { code?: number };
  attributes: Attributes;
  events: { name: string; attributes: Attributes }[];
}

export interface Point {
  metric: string;
  count: number;
  attributes: Attributes;
}

/** Makes an object of each list of attributes. */
function plain(key: string, value: unknown): unknown {
  const pairs = value as { key: string; value: object }[];
  return key === 'attributes'
    ? Object.fromEntries(pairs.map((pair) => [pair.key, Object.values(pair.value)[0]]))
    : value;
}

export async function receiveOtlp() {
  const spans: Span[] = [];
  const points: Point[] = [];
  const server = createServer(async (request, response) => {
    const { resourceSpans = [], resourceMetrics = [] } = JSON.parse(
      JSON.stringify(await json(request)),
      plain,
    );
    for (const scope of resourceSpans.flatMap((resource) => resource.scopeSpans)) {
      spans.push(...scope.spans);
    }
    for (const scope of resourceMetrics.flatMap((resource) => resource.scopeMetrics)) {
      for (const { name, histogram } of scope.metrics) {
        points.push(...(histogram?.dataPoints ?? []).map((point) => ({ ...point, metric: name })));
      }
    }
    response.end('{}');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  return { spans, points, env };
}
