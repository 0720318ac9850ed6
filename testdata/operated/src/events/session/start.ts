export const config = { runtime: 'standalone', providers: [] } satisfies EventConfig;

export default () => 'Welcome.';
