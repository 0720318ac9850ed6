// The test harness. It runs routes through the request path of a built artifact, under any test runner.

declare module 'agent-bundle/test' {
  import type {
    AgentActor,
    AgentDocument,
    AgentIdentity,
    AgentProgress,
    AgentStateSnapshot,
  } from '@agent-bundle/runtime';
  import type { EventName, EventOutcome, EventPayload, Target } from 'agent-bundle';

  /** @ts-ignore Only a project that opens a client installs the package. */
  type McpClient = import('@modelcontextprotocol/client').Client;

  /** @ts-ignore The same. */
  type McpClientOptions = import('@modelcontextprotocol/client').ClientOptions;

  type IdOf<Kind extends string> = Extract<keyof AgentBundleRoutes, `${Kind}:${string}`>;

  type PartOf<Id, Part extends string> = Id extends keyof AgentBundleRoutes
    ? AgentBundleRoutes[Id] extends Record<Part, infer Value>
      ? Value
      : never
    : never;

  type RenderableId = IdOf<'tool' | 'resource' | 'prompt' | 'cli'>;

  /** What a test may replace around a request. Everything else works as in a real build. */
  export interface TestContext {
    /** The host whose build is tested. By default, the first by name that has the route. */
    target?: Target;
    /** Each field that is given replaces the detected one. `null` makes it unavailable. */
    identity?: {
      [Axis in keyof AgentIdentity]?: Extract<AgentIdentity[Axis], { state: 'available' }>['value'] | null;
    };
    /** Values by key. These providers are not loaded; the others run. */
    providers?: Partial<AgentBundleProviders>;
    /** Who `auth.ts` would have admitted. Only MCP requests have one. With one, routes' scopes apply. */
    actor?: AgentActor;
    signal?: AbortSignal;
  }

  export interface HarnessOptions extends TestContext {
    /** Replaces the `initial` of `state.ts`. State and notices are kept in memory, whatever their lifetime. */
    state?: AgentStateSnapshot['state'];
  }

  /** `input` may be left out where the route needs none. */
  type RenderArguments<Id, Options> =
    Record<never, never> extends PartOf<Id, 'input'>
      ? [options?: Options & { input?: PartOf<Id, 'input'> }]
      : [options: Options & { input: PartOf<Id, 'input'> }];

  export interface RouteResult<Value = unknown> {
    /** The structured result. */
    value: Value;
    /** The document as Markdown, as a command prints it into a pipe. */
    text: string;
    document: AgentDocument;
    progress: AgentProgress[];
  }

  /** What `renderRoute` rejects with when the document is an error. `cause` is what the route threw. */
  export interface RouteError extends Error {
    code: string;
    document: AgentDocument;
  }

  export interface CommandResult {
    exitCode: number;
    stdout: string;
    stderr: string;
  }

  export interface EventOptions<Event extends EventName = EventName> {
    /** Canonical fields, written into the host's sample payload where that host sends them. */
    payload?: { [Name in keyof EventPayload<Event>]?: NonNullable<EventPayload<Event>[Name]>['value'] };
    /** Keys of the host's own payload. They replace the sample's. */
    native?: Record<string, unknown>;
  }

  export interface EventAnswer {
    /** What the host is told: `deny` also where a failure or a limit of the host led to it. */
    outcome: EventOutcome;
    /** What the hook writes to stdout, in the host's own form. */
    output?: Record<string, unknown>;
    /** What the hook writes to stderr: a failure, or what the host could not be told. */
    problem?: string;
    /** The route's result. Absent when its `tools` do not select the call. */
    document?: AgentDocument;
  }

  /** The functions that call a project. Each takes `Options` beside its own arguments. */
  interface Surfaces<Options> {
    /** Runs a tool, resource, prompt or command. It rejects with a `RouteError` when the result is an error. */
    renderRoute<Id extends RenderableId>(
      id: Id,
      ...options: RenderArguments<Id, Options>
    ): Promise<RouteResult<PartOf<Id, 'result'>>>;
    /** Runs a command line, given without the executable's name. */
    invokeCli(argv: readonly string[], options?: Options): Promise<CommandResult>;
    runScript(id: IdOf<'script'>, argv?: readonly string[], options?: Options): Promise<CommandResult>;
    /** Delivers an event as a host would. */
    simulateEvent<Event extends EventName>(
      id: `event:${Event}`,
      options?: Options & NoInfer<EventOptions<Event>>,
    ): Promise<EventAnswer>;
    /** Connects the official client to a server, in memory. It needs `@modelcontextprotocol/client`. */
    openMcpClient(server: string, options?: Options & { client?: McpClientOptions }): Promise<McpClient>;
  }

  /** Requests that share state, notices, the agent tree and process providers. */
  export interface Harness extends Surfaces<TestContext> {
    /** What a tool of the first server would read. With `per: 'actor'`, give the `actor` whose state it is. */
    readState(options?: TestContext): Promise<AgentStateSnapshot>;
    /** Closes the clients, and disposes of process providers. */
    close(): Promise<void>;
  }

  /** The harness's options apply to every request. A request's own options override them. */
  export function createHarness(options?: HarnessOptions): Harness;

  // Each of these has a harness to itself, which ends with the call or when the client closes.
  export const renderRoute: Surfaces<HarnessOptions>['renderRoute'];
  export const invokeCli: Surfaces<HarnessOptions>['invokeCli'];
  export const runScript: Surfaces<HarnessOptions>['runScript'];
  export const simulateEvent: Surfaces<HarnessOptions>['simulateEvent'];
  export const openMcpClient: Surfaces<HarnessOptions>['openMcpClient'];
}
