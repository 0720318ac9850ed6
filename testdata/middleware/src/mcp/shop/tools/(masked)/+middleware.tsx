import { Agent } from '@agent-bundle/runtime';

export default async function mask({ invocation }: MiddlewareProps, next: Next) {
  const result = await next();
  if (result.error?.fault) {
    return <Agent.Error code="internal">Failed: {invocation.routeId}</Agent.Error>;
  }
  return result;
}
