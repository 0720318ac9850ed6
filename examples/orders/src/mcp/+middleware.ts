import { Agent } from '@agent-bundle/runtime';

export const config = {
  description: 'Keeps the details of a fault from the caller.',
} satisfies MiddlewareConfig;

// A failed query's message holds its SQL and parameters. That goes to stderr, and the caller gets the audit line's id.
export default async function mask({ invocation }: MiddlewareProps, next: Next) {
  const result = await next();
  if (result.error?.fault) {
    return Agent.Error({ code: 'internal', children: `The call failed. Quote ${invocation.id} to support.` });
  }
  return result;
}
