export default async function audit({ invocation, actor, input }: MiddlewareProps, next: Next) {
  const result = await next();
  const { status, error } = result;
  const cause = error?.cause instanceof Error ? error.cause.message : undefined;
  const { routeId: route, surface } = invocation;
  const line = {
    route,
    surface,
    actor: actor?.id,
    input,
    status,
    code: error?.code,
    cause,
    fault: error?.fault,
  };
  console.error(`audit ${JSON.stringify(line)}`);
  return result;
}
