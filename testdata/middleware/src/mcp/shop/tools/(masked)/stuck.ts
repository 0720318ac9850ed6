export const config = { timeoutMs: 200 } satisfies ToolConfig;
export default () => new Promise(() => {});
