export const config = { timeoutMs: 200, providers: [] } satisfies ToolConfig;
export default () => new Promise(() => {});
