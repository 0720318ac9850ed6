// The `@agent-bundle/runtime` module.

export { Agent } from '../document/components.ts';
export { agent, currentRequest as useAgent } from '../request/agent.ts';
