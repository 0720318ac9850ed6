// What a `+middleware` module receives.

declare module 'agent-bundle' {
  import type { AgentActor, AgentDocument, AgentElement, AgentInvocation } from '@agent-bundle/runtime';

  export interface MiddlewareProps {
    /** Names the route that is called, not the middleware. */
    readonly invocation: AgentInvocation;
    readonly actor?: AgentActor;
    /** As the caller sent it. `inputSchema` has not checked it yet. */
    readonly input: Readonly<Record<string, unknown>>;
    /**
     * Present when the client asks for suggestions for an argument, and does not call the route. `input` then
     * has the arguments given so far, and the value of `next()`'s result is `{ values: string[] }`.
     */
    readonly completion?: { readonly argument: string; readonly value: string };
    readonly signal: AbortSignal;
  }

  /** Why a call failed. `message` is what the caller is told. */
  export interface MiddlewareError extends Error {
    readonly code: string;
    /** What was thrown, if anything was. The caller never gets it. */
    readonly cause?: unknown;
    /** True for an unexpected failure, such as a bug, that no `mapError` or other middleware has reworded. */
    readonly fault: boolean;
  }

  /** The document of a call. Return it, or put it in JSX as a child. */
  export interface MiddlewareResult extends Readonly<Omit<AgentDocument, 'status'>>, Iterable<AgentElement> {
    /** With `input-required`, the call has asked the client a question, and will be made again. */
    readonly status: 'success' | 'error' | 'input-required';
    /** Present when `status` is `error`. */
    readonly error?: MiddlewareError;
  }

  /** Runs the middleware further in and the route, once. It never rejects. */
  export type Next = () => Promise<MiddlewareResult>;
}
