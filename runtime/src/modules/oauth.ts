// The `agent-bundle/oauth` module. Only a project that imports it needs jose.

export { oauth } from '../mcp/oauth/oauth.ts';
