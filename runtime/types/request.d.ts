// The request that a route runs in, and the MCP client's facilities.

declare module '@agent-bundle/runtime' {
  export interface AgentInvocation {
    /** Unique to this request. */
    readonly id: string;
    /** The route's id, such as `tool:curator/inspect`. */
    readonly routeId: string;
    /** The route's kind, such as `tool`. */
    readonly kind: string;
    readonly surface: 'mcp' | 'cli' | 'script' | 'event';
  }

  /**
   * The caller that `auth.ts` admitted. Its `scopes` are checked against each route's `config.scopes`.
   * Merge into this interface to type your own claims.
   */
  export interface AgentActor {
    /** Tells one caller from another, and is not empty: a session belongs to the id that opened it. */
    readonly id: string;
    readonly [claim: string]: unknown;
  }

  export type AgentLogLevel =
    'debug' | 'info' | 'notice' | 'warning' | 'error' | 'critical' | 'alert' | 'emergency';

  /** A form for the user, as zod, `fromJsonSchema` or plain JSON Schema, or a page to visit. */
  export type ElicitRequest<Schema = object> =
    | { mode?: 'form'; message: string; requestedSchema: Schema }
    | { mode: 'url'; message: string; url: string };

  export type ElicitResult<Content = Record<string, unknown>> =
    { action: 'accept'; content: Content } | { action: 'decline' | 'cancel'; content?: undefined };

  type ElicitContent<Schema> = Schema extends { _zod: unknown } | { '~routec': 'json-schema' }
    ? import('agent-bundle').SchemaOutput<Schema>
    : Record<string, unknown>;

  export type SampleContent =
    { type: 'text'; text: string } | { type: 'image' | 'audio'; data: string; mimeType: string };

  export interface SampleRequest {
    messages: readonly { role: 'user' | 'assistant'; content: SampleContent }[];
    maxTokens: number;
    systemPrompt?: string;
    temperature?: number;
    stopSequences?: readonly string[];
    modelPreferences?: Record<string, unknown>;
  }

  export interface SampleResult {
    role: 'user' | 'assistant';
    /** When the client sends a list: its text blocks joined by line breaks, or else its first block. */
    content: SampleContent;
    /** The whole list, when the client sends one. */
    blocks?: readonly SampleContent[];
    model: string;
    stopReason?: string;
  }

  export interface AskOptions {
    /** Names the question across rounds. By default, questions are numbered in the order asked. */
    key?: string;
  }

  /**
   * The MCP client. On other surfaces `log` goes to stderr, notifications do nothing, and a question
   * rejects with the code `client-unavailable`, as it does when the client cannot answer it.
   *
   * On protocol 2026-07-28 a question ends the round with an input-required result, and the route runs
   * again from the top with the answer. Ask before you change anything.
   */
  export interface AgentClient {
    /** What the client declared, such as `elicitation` or `sampling`. */
    readonly capabilities: Readonly<Record<string, unknown>>;
    log(level: AgentLogLevel, data: unknown): Promise<void>;
    /** Asks the user. Accepted content is checked against the schema. */
    elicit<Schema extends object>(
      request: ElicitRequest<Schema>,
      options?: AskOptions,
    ): Promise<ElicitResult<ElicitContent<Schema>>>;
    /** Asks the client's model. */
    sample(request: SampleRequest, options?: AskOptions): Promise<SampleResult>;
    /** Asks for the client's roots. */
    roots(options?: AskOptions): Promise<{ uri: string; name?: string }[]>;
    /** Tells the resource's subscribers that it changed. */
    notifyResourceUpdated(uri: string): void;
    /** Tells clients to list again, as when a tool's `when` has a new answer. */
    notifyListChanged(list: 'tools' | 'resources' | 'prompts'): void;
  }

  export interface AgentRequest extends AgentRequestScope {
    readonly invocation: AgentInvocation;
    /** Aborts when the caller cancels, the deadline passes or the process shuts down. */
    readonly signal: AbortSignal;
    readonly progress: { report(progress: AgentProgress): Promise<void> };
    readonly actor?: AgentActor;
    readonly client: AgentClient;
  }

  /** The current request. Outside one, it rejects with an error whose `code` is `outside-invocation`. */
  export function agent(): Promise<AgentRequest>;

  /** `agent()` for synchronous components. */
  export function useAgent(): AgentRequest;
}
