// Does what the call's `way` names.

import { Agent, agent, useAgent } from '@agent-bundle/runtime';
import { fromMcpResult } from 'agent-bundle';

export const config = { providers: ['db'] } satisfies MiddlewareConfig;

function Footer() {
  return <Agent.Text>by {useAgent().invocation.routeId}</Agent.Text>;
}

let cached: unknown;

const ways: Record<string, (next: Next) => unknown> = {
  pass: (next) => next(),
  refuse: () => <Agent.Error code="rate-limited">Slow down.</Agent.Error>,
  answer: () => ({ runs: 0, cents: 1, extra: true }),
  passed: () =>
    fromMcpResult({ content: [{ type: 'text', text: 'hi' }], structuredContent: { runs: 0, cents: 1 } }),
  wrong: () => ({ runs: 'none' }),
  nothing: async (next) => void (await next()),
  async fail(next) {
    await next();
    throw new Error('the log is full');
  },
  hang: () => new Promise(() => {}),
  linger: (next) => next().then(() => new Promise(() => {})),
  twice: async (next) => (await Promise.all([next(), next()]))[1],
  layout: async (next) => (
    <>
      <Agent.Markdown># Shop</Agent.Markdown>
      {await next()}
      <Footer />
    </>
  ),
  async cache(next) {
    cached ??= await next();
    return cached;
  },
  redact: async (next) => ({ ...(await next()), value: { runs: 0, cents: 0 } }),
  json: async (next) => JSON.parse(JSON.stringify(await next())),
  garble: async (next) => ({ ...(await next()), root: { kind: 'result', children: [{ kind: 'text' }] } }),
  leak: async (next) => <Agent.Error code="shown">{JSON.stringify(await next())}</Agent.Error>,
  async share(next) {
    const { providers, invocation } = await agent();
    const result = await next();
    return <Agent.Result metadata={{ outer: { ...providers.db, id: invocation.id } }}>{result}</Agent.Result>;
  },
  async leave(next) {
    void next();
    await new Promise((resolve) => setTimeout(resolve, 100));
    return <Agent.Error code="impatient">Too slow.</Agent.Error>;
  },
  late(next) {
    setTimeout(async () => console.error(`late ${(await next()).error?.code}`), 10);
    return { runs: 0, cents: 0 };
  },
};

export default ({ input }: MiddlewareProps, next: Next) => ways[String(input.way)]?.(next);
