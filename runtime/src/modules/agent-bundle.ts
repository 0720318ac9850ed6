// The `agent-bundle` module: static helpers, which the compiler reads without running them.

export { fromJsonSchema } from '../schema/literal.ts';
