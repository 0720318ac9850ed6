// What completes a request's context: who is calling, and the providers' values.

declare module '@agent-bundle/runtime' {
  /** A fact that was seen, with where it came from, or the reason why it is not known. */
  export type Observed<Value> =
    | { readonly state: 'available'; readonly value: Value; readonly source: string }
    | { readonly state: 'unavailable'; readonly reason: string };

  /** One agent's place among the others. */
  export interface AgentLineageNode {
    /** The agent's id. It stays the same from its start to its stop. */
    readonly conversation: string;
    /** The conversation that the user opened. */
    readonly root: string;
    readonly parent?: string;
    /** 0 for a root, 1 for its subagents, and so on. */
    readonly depth: number;
    readonly subagent?: { readonly id: string; readonly type?: string };
  }

  /** The other live agents, oldest first. */
  export interface AgentLineageTree {
    readonly children: readonly AgentLineageNode[];
    /** The other children of this agent's parent. */
    readonly siblings: readonly AgentLineageNode[];
    /** The other roots in this workspace and its linked git worktrees. */
    readonly roots: readonly AgentLineageNode[];
  }

  export interface AgentLineage extends AgentLineageNode {
    /** Needs `lineage: true` in the root config. */
    readonly tree?: AgentLineageTree;
  }

  export interface AgentIdentity {
    /** `root` is the installed directory. `stateRoot` is the plugin's own place for files; it may not exist yet. */
    readonly plugin: Observed<{ readonly root: string; readonly stateRoot: string }>;
    /** A host's target, such as `claude`, or the name that another MCP client gave. */
    readonly host: Observed<{ readonly name: string }>;
    readonly session: Observed<{ readonly sessionId: string }>;
    /** The top of the git worktree that the caller works in, or else the caller's directory. */
    readonly workspace: Observed<{ readonly root: string }>;
    readonly lineage: Observed<AgentLineage>;
  }

  export interface AgentRequestScope extends AgentIdentity {
    /** The values of the providers that ran for this route. */
    readonly providers: Readonly<AgentBundleProviders>;
    /** Present when the project has a `state.ts`. */
    readonly state?: AgentStateHandle;
    /** Present when the project has a `state.ts`. */
    readonly notices?: AgentNoticesHandle;
  }
}

declare module 'agent-bundle' {
  import type {
    AgentIdentity,
    AgentInvocation,
    AgentNoticesHandle,
    AgentStateHandle,
  } from '@agent-bundle/runtime';

  /** What a provider's factory receives: the request's own identity, and only the read side of its handles. */
  export interface AgentProviderContext extends AgentIdentity {
    readonly invocation: AgentInvocation;
    readonly signal: AbortSignal;
    readonly state?: Pick<AgentStateHandle, 'lifetime' | 'read'>;
    readonly notices?: Pick<AgentNoticesHandle, 'inbox' | 'published'>;
  }

  /** What the factory of a provider with `lifetime: 'process'` receives. It belongs to no request. */
  export interface AgentProcessProviderContext {
    readonly plugin: AgentIdentity['plugin'];
    /** Aborts when the process shuts down. */
    readonly signal: AbortSignal;
  }

  /** What the default export of `+instrumentation.ts` receives. */
  export interface InstrumentationContext {
    /** The plugin's name and version, from the root config. */
    readonly name: string;
    readonly version: string;
    /** What the process runs: `mcp/<server>`, `bin` or `scripts/<name>`. */
    readonly entry: string;
  }
}

type AgentProviderContext = import('agent-bundle').AgentProviderContext;
type AgentProcessProviderContext = import('agent-bundle').AgentProcessProviderContext;
