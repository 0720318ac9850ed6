export const config = { timeoutMs: 200, providers: [], scopes: ['slow'] } satisfies ToolConfig;
export default () => new Promise(() => {});
