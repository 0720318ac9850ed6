// What an App's browser code may use.

declare module 'agent-bundle/app' {
  import type { JsonSchema } from 'agent-bundle';

  export { fromJsonSchema } from 'agent-bundle';

  /** The id of any tool in the route graph, such as `tool:curator/inventory`. */
  export type ToolId = Extract<keyof AgentBundleRoutes, `tool:${string}`>;

  type ToolPart<Id, Part extends string> = Id extends keyof AgentBundleRoutes
    ? AgentBundleRoutes[Id] extends Record<Part, infer Value>
      ? Value
      : never
    : never;

  export type ToolInput<Id extends ToolId> = ToolPart<Id, 'input'>;
  export type ToolResult<Id extends ToolId> = ToolPart<Id, 'result'>;

  /** The call that the host shows this App for. A host may give a result without its input. */
  export type ToolCall<Id extends ToolId = ToolId> =
    | { status: 'waiting'; input?: undefined; result?: undefined; error?: undefined }
    | { status: 'running'; input: ToolInput<Id>; result?: undefined; error?: undefined }
    | { status: 'done'; input?: ToolInput<Id>; result: ToolResult<Id>; error?: undefined }
    | { status: 'failed' | 'cancelled'; input?: ToolInput<Id>; result?: undefined; error: string };

  /** What the host says of itself. Until it names a theme, that is the browser's. */
  export interface HostState {
    theme: 'light' | 'dark';
    displayMode?: DisplayMode;
    locale?: string;
    timeZone?: string;
  }

  export type DisplayMode = 'inline' | 'fullscreen' | 'pip';

  export function useToolCall<Id extends ToolId = ToolId>(): ToolCall<Id>;
  export function useHost(): HostState;

  /** `useToolCall` without React: calls the listener now and at each change. Call the returned function to stop. */
  export function watchToolCall<Id extends ToolId = ToolId>(
    listener: (call: ToolCall<Id>) => void,
  ): () => void;
  /** `useHost` without React. */
  export function watchHost(listener: (host: HostState) => void): () => void;

  /** Calls a tool of this App's server, through the host. A tool's error rejects, with its text as the message. */
  export function callTool<Id extends ToolId>(
    id: Id,
    input: ToolInput<Id>,
    options?: { signal?: AbortSignal },
  ): Promise<ToolResult<Id>>;

  /** Requests to the host. Each rejects if the host cannot or will not do it. */
  export const host: {
    openLink(url: string): Promise<void>;
    /** Adds a message from the user to the conversation. */
    sendMessage(text: string): Promise<void>;
    /** Resolves to the mode that the host chose, which may not be the one asked for. */
    requestDisplayMode(mode: DisplayMode): Promise<DisplayMode>;
  };

  /** What an action may do, from the least to the most. */
  export type Effect =
    | 'read'
    | 'local-state'
    | 'navigation'
    | 'server-query'
    | 'server-mutation'
    | 'external-side-effect'
    | 'destructive';

  export interface ObservationContract<Output = unknown> {
    readonly description: string;
    readonly output: JsonSchema<Output>;
  }

  export interface ActionContract<Input = unknown> {
    readonly description: string;
    readonly input: JsonSchema<Input>;
    readonly effect: Effect;
    /** With `required`, the page asks the user at each call. `optional` leaves that to the host. By default, `never`. */
    readonly confirmation?: 'never' | 'optional' | 'required';
  }

  export interface AgentComponentContract {
    /** With a capability's name, it makes the id `view:<type>.<name>`. */
    readonly type: string;
    readonly description: string;
    readonly observations?: Readonly<Record<string, ObservationContract>>;
    readonly actions?: Readonly<Record<string, ActionContract>>;
  }

  /** Declares what a model may see and do in a component. The call must be a static, top-level export. */
  export function defineAgentComponentContract<Contract extends AgentComponentContract>(
    contract: Contract,
  ): Contract;
  export function observationContract<Output>(
    contract: ObservationContract<Output>,
  ): ObservationContract<Output>;
  export function actionContract<Input>(contract: ActionContract<Input>): ActionContract<Input>;

  interface Availability {
    /** While it gives false, the capability is neither listed nor run. */
    when?(): boolean;
    /** What a caller is told while `when` gives false. */
    unavailableReason?: string | (() => string);
  }

  export interface ObservationBinding<Output = unknown> extends Availability {
    read(): Output | Promise<Output>;
  }

  export interface ActionBinding<Input = unknown> extends Availability {
    /** What it returns, if anything, is sent to the model. */
    execute(input: Input, call: { signal: AbortSignal }): unknown;
    /** A string refuses the call with that reason, and so does false. */
    precondition?(input: Input): boolean | string | undefined | Promise<boolean | string | undefined>;
  }

  type ObservationBindings<Declared> = {
    [Name in keyof Declared]: Declared[Name] extends ObservationContract<infer Output>
      ? ObservationBinding<Output>
      : never;
  };

  type ActionBindings<Declared> = {
    [Name in keyof Declared]: Declared[Name] extends ActionContract<infer Input>
      ? ActionBinding<Input>
      : never;
  };

  /** Behaviour for exactly the capabilities that a contract declares. */
  export type Bindings<Contract> = (Contract extends { observations: infer Declared }
    ? { observations: ObservationBindings<Declared> }
    : { observations?: Record<string, never> }) &
    (Contract extends { actions: infer Declared }
      ? { actions: ActionBindings<Declared> }
      : { actions?: Record<string, never> });

  /** Offers a contract's capabilities to the host while the component is mounted. */
  export function useAgentComponent<Contract extends AgentComponentContract>(
    contract: Contract,
    bindings: NoInfer<Bindings<Contract>>,
  ): void;

  /** `useAgentComponent` without React. Call `refresh` when a `when` may have changed. */
  export function bindAgentComponent<Contract extends AgentComponentContract>(
    contract: Contract,
    bindings: NoInfer<Bindings<Contract>>,
  ): { refresh(): void; unbind(): void };
}
