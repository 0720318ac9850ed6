import { Agent } from '@agent-bundle/runtime';

export default async function audit({ invocation, actor, input }: MiddlewareProps, next: Next) {
  if (input.limited) {
    return Agent.Error({ code: 'rate-limited', children: 'Slow down.' });
  }
  const result = await next();
  console.error(`audit ${invocation.routeId} ${actor?.id} ${result.error?.code ?? result.status}`);
  return result;
}
