export const config = { uriTemplate: 'orders://{id}' } satisfies ResourceConfig;
export default ({ input }: ResourceRouteProps) => `order ${input.id}`;
