// What completes a request's context. It opens before the route runs and closes after it.

import type { AgentInvocation, AgentRequestScope } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { Capability } from '../artifact/entry.ts';

/** What a surface saw of its caller. */
export interface Observations {
  readonly mcp?: {
    readonly transport: 'stdio' | 'http';
    readonly clientInfo?: { readonly name: string; readonly version: string };
    /** The request's `_meta`. */
    readonly meta?: Readonly<Record<string, unknown>>;
    /** A tool call's arguments as they were sent. */
    readonly arguments?: unknown;
  };
  readonly event?: { readonly canonical: unknown; readonly native: unknown };
}

export interface Opening {
  readonly artifact: Artifact;
  readonly capability: Capability;
  readonly invocation: AgentInvocation;
  readonly signal: AbortSignal;
  readonly observed: Observations;
}

export interface Scope {
  /** Spread into what `agent()` returns. */
  readonly context: AgentRequestScope;
  /** Called once, however the request ended, even when the route ignores its signal and runs on. */
  close?(): void | Promise<void>;
}

/** Runs outside any request. When it throws, the request fails and nothing is closed. */
export function openScope({ observed }: Opening): Scope | Promise<Scope> {
  const name = observed.mcp?.clientInfo?.name;
  const host: AgentRequestScope['host'] =
    name === undefined
      ? { state: 'unavailable', reason: 'the caller did not name itself' }
      : { state: 'available', value: { name }, source: 'clientInfo' };
  return { context: { host } };
}
