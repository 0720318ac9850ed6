// Event routes: what a host's hook gives them, and what they may answer.

declare module 'agent-bundle' {
  /** A value that the host sent, and its path in the host's own payload. */
  export interface EventField<Value> {
    readonly value: Value;
    readonly nativeKey: string;
  }

  interface ToolCallFields {
    toolName: string;
    /** The tool's arguments, in the host's own shape. */
    toolInput: Readonly<Record<string, unknown>>;
    toolUseId: string;
  }

  interface StopFields {
    /** The agent is already working on because a hook refused to let it stop. */
    reentry: boolean;
    lastAssistantMessage: string;
    status: string;
  }

  interface CommonEventFields {
    sessionId: string;
    turnId: string;
    cwd: string;
    workspaceRoots: readonly string[];
    transcriptPath: string;
    model: string;
    permissionMode: string;
    /** The subagent that the event is about, or comes from. */
    agentId: string;
    agentType: string;
  }

  interface OwnEventFields {
    'session/start': { source: string };
    'session/end': { reason: string };
    'prompt/submit': { prompt: string };
    'tool/before': ToolCallFields & { reviewOnly: boolean };
    'tool/after': ToolCallFields & { toolResponse: unknown; durationMs: number };
    'tool/failure': ToolCallFields & { error: string; interrupted: boolean; durationMs: number };
    'agent/start': { parentSessionId: string; toolUseId: string };
    'agent/stop': StopFields & { parentSessionId: string; agentTranscriptPath: string };
    stop: StopFields;
    'compact/before': { trigger: string };
    'compact/after': { trigger: string; summary: string };
    'permission/request': Omit<ToolCallFields, 'toolUseId'>;
    /** One patch may save several files: `filePath` is the first of `filePaths`. */
    'file/saved': ToolCallFields & { filePath: string; filePaths: readonly string[] };
    'workspace/open': Record<never, never>;
  }

  export type EventName = keyof OwnEventFields;

  /** The fields of all the given events together. */
  type EventFields<Event extends EventName> = CommonEventFields &
    ((Event extends unknown ? (own: OwnEventFields[Event]) => void : never) extends (all: infer All) => void
      ? All
      : never);

  /** A field is absent when the host did not send it. */
  export type EventPayload<Event extends EventName = EventName> = {
    readonly [Name in keyof EventFields<Event>]?: EventField<EventFields<Event>[Name]>;
  };

  /** An event in the terms that all hosts share. */
  export interface CanonicalEvent<Event extends EventName = EventName> {
    readonly event: Event;
    /** The same when a host delivers one event twice. */
    readonly idempotencyKey: string;
    /** An ISO 8601 time. */
    readonly observedAt: string;
    readonly provenance: {
      readonly host: Target;
      readonly nativeEvent: string;
      /** Where the route runs. */
      readonly runtime: 'standalone' | 'shared';
    };
    readonly payload: EventPayload<Event>;
  }

  export interface EventRouteProps<Event extends EventName = EventName> {
    canonical: CanonicalEvent<Event>;
    /** The host's payload as it was sent. */
    native: Readonly<Record<string, unknown>>;
    signal: AbortSignal;
  }

  export type EventOutcome = 'continue' | 'allow' | 'ask' | 'deny';

  /** What an event route returns, or gives as the `value` of `Agent.Result`. */
  export interface EventResult {
    /** `continue` decides nothing, and leaves the host's own permission checks in place. */
    outcome: EventOutcome;
    reason?: string;
    /** Replaces the tool's whole input. */
    updatedInput?: Readonly<Record<string, unknown>>;
  }

  export type ToolSelector =
    'shell' | 'file.read' | 'file.write' | 'mcp' | 'agent' | `${Exclude<Target, 'portable'>}:${string}`;

  export interface EventConfig extends RouteConfig {
    /** The tools whose calls the route sees. By default, all. */
    tools?: readonly ToolSelector[];
    /** The decisions that the route may give. By default, all that its event has. */
    outcomes?: readonly EventOutcome[];
    /** By default the shared runtime when one is live. A route that lists `deny` defaults to `standalone`. */
    runtime?: 'standalone' | 'shared';
    /** Lets a `shared` route run alone when no runtime is live. */
    fallback?: 'standalone';
    /** What a failure means. By default `deny` for a route that lists `deny`, else `continue`. */
    onError?: 'continue' | 'deny';
    /** Puts the route's content hash in the contract, so that any edit needs review. */
    pin?: boolean;
  }
}

type EventConfig = import('agent-bundle').EventConfig;
type EventResult = import('agent-bundle').EventResult;
type EventRouteProps<Event extends import('agent-bundle').EventName = import('agent-bundle').EventName> =
  import('agent-bundle').EventRouteProps<Event>;
