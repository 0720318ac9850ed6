export const config = { uriTemplate: 'shop://item/{name}' } satisfies ResourceConfig;

export default ({ input }: ResourceRouteProps) => input;
