export default async function audit({ invocation, actor }: MiddlewareProps, next: Next) {
  const result = await next();
  console.error(`audit ${invocation.routeId} ${actor?.id} ${result.error?.code ?? result.status}`);
  return result;
}
