export const config = { description: 'Writes an audit line for each call.' } satisfies MiddlewareConfig;

// This is the outermost middleware, so it sees refusals too. It leaves out the input, which may be personal.
export default async function audit({ invocation, actor }: MiddlewareProps, next: Next) {
  const result = await next();
  const line = {
    audit: invocation.id,
    time: new Date(),
    route: invocation.routeId,
    actor: actor?.id,
    status: result.status,
    code: result.error?.code,
  };
  console.error(JSON.stringify(line));
  return result;
}
