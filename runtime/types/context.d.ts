// What completes a request's context.

declare module '@agent-bundle/runtime' {
  /** A fact that was seen, with where it came from, or the reason why it is not known. */
  export type Observed<Value> =
    | { readonly state: 'available'; readonly value: Value; readonly source: string }
    | { readonly state: 'unavailable'; readonly reason: string };

  export interface AgentRequestScope {
    readonly host: Observed<{ readonly name: string }>;
  }
}
