// The `agent-bundle/app` module. An App that has no React gets only ../app/api.ts.

export * from '../app/api.ts';
export { useAgentComponent, useHost, useToolCall } from '../app/hooks.ts';
