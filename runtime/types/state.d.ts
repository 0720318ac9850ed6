// The project's state, and the notices that are kept beside it.

declare module '@agent-bundle/runtime/state' {
  import type { SchemaInput, SchemaOutput } from 'agent-bundle';

  export type StateLifetime = 'request' | 'process' | 'workspace-durable';

  /** What `reduce` receives: one of the events, with its payload checked. */
  export type StateEvent<Events> = {
    [Name in keyof Events & string]: { readonly name: Name; readonly payload: SchemaOutput<Events[Name]> };
  }[keyof Events & string];

  type StateReducer<Schema, Events> = (
    state: SchemaOutput<Schema>,
    event: StateEvent<Events>,
  ) => SchemaInput<Schema>;

  export interface StateDefinition<
    Schema = object,
    Events = Readonly<Record<string, object>>,
    Reduce = StateReducer<Schema, Events>,
  > {
    /** Names the stored state. Another id starts from `initial`. */
    readonly id: string;
    readonly lifetime: StateLifetime;
    /** `actor` gives each actor its own state and notices. By default, all callers share them. */
    readonly per?: 'actor';
    /** A zod or `fromJsonSchema` schema of plain JSON. */
    readonly schema: Schema;
    readonly initial: NoInfer<SchemaInput<Schema>>;
    /** Each event's payload schema, by name. */
    readonly events: Events;
    /** Pure and synchronous. */
    readonly reduce: Reduce;
    /** The version of the state's shape. By default, 1. */
    readonly version?: number;
    /** Migrations, keyed by the version that each produces: `2` takes a state of version 1. Pure and synchronous. */
    readonly migrations?: Readonly<Record<number, StateMigration>>;
  }

  /** A method, so that a migration may declare the old shape that it takes. */
  type StateMigration = { migrate(previous: unknown): unknown }['migrate'];

  /** Types the default export of `state.ts`. */
  export function defineState<
    Schema extends object,
    Events extends Readonly<Record<string, object>>,
    // Inferred apart from the schema, so that a literal in its result is not widened to a string.
    Reduce extends StateReducer<Schema, Events>,
  >(definition: StateDefinition<Schema, Events, Reduce>): StateDefinition<Schema, Events>;
}

declare module '@agent-bundle/runtime' {
  import type { StateLifetime } from '@agent-bundle/runtime/state';
  import type { SchemaInput, SchemaOutput } from 'agent-bundle';

  type ProjectState = AgentBundleState extends { module: { default: { schema: infer Schema } } }
    ? SchemaOutput<Schema>
    : unknown;

  type ProjectEvents = AgentBundleState extends { module: { default: { events: infer Events } } }
    ? { [Name in keyof Events]: SchemaInput<Events[Name]> }
    : Record<string, unknown>;

  export interface AgentStateSnapshot<State = ProjectState> {
    /** How many events have been applied. */
    readonly revision: number;
    readonly state: State;
  }

  export interface AgentDispatchOptions {
    /** Names this change. Sending it again changes nothing; sending it with another event is a conflict. */
    readonly idempotencyKey: string;
    /** Refuses the event unless the state is still at this revision. */
    readonly expectedRevision?: number;
  }

  export interface AgentStateHandle<State = ProjectState, Events = ProjectEvents> {
    readonly lifetime: StateLifetime;
    read(): Promise<AgentStateSnapshot<State>>;
    /** Applies an event. When the promise resolves, durable state is stored. */
    dispatch<Name extends keyof Events & string>(
      name: Name,
      payload: Events[Name],
      options: AgentDispatchOptions,
    ): Promise<AgentStateSnapshot<State> & { readonly replayed: boolean }>;
  }

  export type AgentNoticeState = 'pending' | 'attempted' | 'acknowledged' | 'expired' | 'withdrawn';

  export type AgentNoticePriority = 'low' | 'normal' | 'high';

  /** Who gets a notice. Every field that is set must match the caller's identity. */
  export interface AgentNoticeRecipient {
    readonly host?: { readonly name: string };
    readonly session?: { readonly sessionId: string };
    readonly workspace?: { readonly root: string };
    readonly conversation?: string;
    readonly root?: string;
  }

  export interface AgentNoticeInput {
    /** A document, or a string for a document of that text. */
    readonly content: AgentDocument | string;
    /** Each field takes the request's own value, such as `{ sessionId }`, or only the string in it. */
    readonly recipient: {
      readonly [Axis in keyof AgentNoticeRecipient]: AgentNoticeRecipient[Axis] | string;
    };
    /** By default, `normal`. */
    readonly priority?: AgentNoticePriority;
    /** While a notice with this key and recipient is open, no second one is made. */
    readonly dedupeKey?: string;
    /** A date, its ISO text or its milliseconds. By default, seven days from now. */
    readonly expiresAt?: Date | string | number;
    /** How many events may deliver it. By default, 1. */
    readonly retryBudget?: number;
  }

  /** The record of one attempt to deliver a notice. */
  export interface AgentNoticeReceipt {
    /** Counted from 1. */
    readonly attempt: number;
    readonly attemptedAt: string;
    /** The `idempotencyKey` of the event that made this attempt. */
    readonly invocation: string;
  }

  /** A notice without its content, which only the recipient may read. */
  export interface AgentPublishedNotice {
    readonly id: string;
    readonly state: AgentNoticeState;
    readonly recipient: AgentNoticeRecipient;
    readonly priority: AgentNoticePriority;
    readonly dedupeKey?: string;
    readonly createdAt: string;
    readonly expiresAt: string;
    readonly retryBudget: number;
    readonly attempts: readonly AgentNoticeReceipt[];
  }

  export interface AgentNotice extends AgentPublishedNotice {
    readonly content: AgentDocument;
  }

  export interface AgentNoticeDelivery {
    readonly notice: AgentNotice;
    readonly receipt: AgentNoticeReceipt;
  }

  export interface AgentNoticesHandle {
    publish(
      notice: AgentNoticeInput,
      options: { readonly idempotencyKey: string },
    ): Promise<{
      readonly notice: AgentPublishedNotice;
      readonly replayed: boolean;
      readonly deduped: boolean;
    }>;
    /** The caller's pending and attempted notices, by priority and then age. Listing is not an attempt to deliver. */
    inbox(): Promise<readonly AgentNotice[]>;
    /** What the caller published, oldest first. */
    published(): Promise<readonly AgentPublishedNotice[]>;
    /** The notices that the current event delivers. Outside an event route, the list is empty. */
    read(): Promise<readonly AgentNoticeDelivery[]>;
    /** Marks a notice as received. Only its recipient may call this. */
    acknowledge(id: string): Promise<AgentPublishedNotice>;
    /** Takes a notice back. Only its publisher may call this. */
    withdraw(id: string): Promise<AgentPublishedNotice>;
  }
}

/** The project's `state.ts`, as `module`. The generated `routes.d.ts` fills it in. */
// biome-ignore lint/suspicious/noEmptyInterface: generated declarations merge into it
interface AgentBundleState {}
