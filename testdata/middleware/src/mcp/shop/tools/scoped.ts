export const config = { scopes: ['orders:write'] } satisfies ToolConfig;
export default () => 'never';
