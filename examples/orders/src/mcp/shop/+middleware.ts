import { Agent, agent } from '@agent-bundle/runtime';
import { RateLimiterPostgres, RateLimiterRes } from 'rate-limiter-flexible';

export const config = {
  description: "Limits each caller's calls in a minute.",
  providers: ['database'],
} satisfies MiddlewareConfig;

const callsInAMinute = 60;

export default async function limit({ actor }: MiddlewareProps, next: Next) {
  if (!actor) {
    return next(); // The machine's own user, on stdio.
  }
  const { database } = (await agent()).providers;
  // The counts are in the database, a row for each caller, so the limit holds across replicas.
  const limiter = new RateLimiterPostgres({
    points: callsInAMinute,
    duration: 60,
    storeType: 'client',
    storeClient: { query: (query: { text: string; values: [] }) => database.query(query.text, query.values) },
    tableName: 'rate_limits',
    tableCreated: true,
    clearExpiredByTimeout: false,
  });
  try {
    await limiter.consume(String(actor.id));
  } catch (refusal) {
    if (!(refusal instanceof RateLimiterRes)) {
      throw refusal;
    }
    const seconds = Math.ceil(refusal.msBeforeNext / 1000);
    return Agent.Error({ code: 'rate-limited', children: `Too many calls. Try again in ${seconds} s.` });
  }
  return next();
}
