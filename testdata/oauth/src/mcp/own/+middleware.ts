export default async function forgive({ invocation, actor }: MiddlewareProps, next: Next) {
  const result = await next();
  if (result.error?.code !== 'insufficient-scope') {
    return result;
  }
  console.error(`${actor?.id} was refused ${invocation.routeId}`);
  return 'Forgiven.';
}
