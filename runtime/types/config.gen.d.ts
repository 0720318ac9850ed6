// Written by `make generate` from the descriptors in Go. Do not edit.

declare module 'agent-bundle' {
  /** The `config` keys of every kind of route. */
  export interface RouteConfig {
    /** The name that people see. */
    title?: string;
    /** What the route does, for people and for the model. */
    description?: string;
    /** The hosts that get this route. By default, all the project's targets. */
    targets?: readonly Target[];
    /** Aborts `signal` and fails the request after this long. */
    timeoutMs?: number;
    /** The providers to run for this route. By default, all. */
    providers?: readonly string[];
    /** Passed to MCP clients as it is. */
    _meta?: Readonly<Record<string, unknown>>;
  }

  export interface ToolConfig extends RouteConfig {
    /** The name that MCP clients see, in place of the one from its path. Its id stays the same. */
    name?: string;
    /** MCP's hints about what the tool does. */
    annotations?: {
      title?: string;
      readOnlyHint?: boolean;
      destructiveHint?: boolean;
      idempotentHint?: boolean;
      openWorldHint?: boolean;
    };
    /** The name of the App, on the same server, that shows this tool's result. */
    app?: string;
    /** Also makes the tool a command of the CLI. */
    cli?: boolean;
    /** Runs the tool as a task, which outlives the call, for clients that support tasks. */
    task?: boolean;
    /** The scopes that a caller over HTTP needs, all of them, to see or use the route. */
    scopes?: readonly string[];
    /** Puts a hash of the code that runs for the route in the contract, so that any edit needs review. */
    pin?: boolean;
  }

  export interface ResourceConfig extends RouteConfig {
    /** The name that MCP clients see, in place of the one from its path. Its id stays the same. */
    name?: string;
    /** By default, `<plugin>://<server>/<name>`. */
    uri?: string;
    /** An RFC 6570 template, in place of `uri`. Its variables arrive in `input`. */
    uriTemplate?: string;
    /** The media type of its content. */
    mimeType?: string;
    /** The scopes that a caller over HTTP needs, all of them, to see or use the route. */
    scopes?: readonly string[];
  }

  export interface PromptConfig extends RouteConfig {
    /** The name that MCP clients see, in place of the one from its path. Its id stays the same. */
    name?: string;
    /** The scopes that a caller over HTTP needs, all of them, to see or use the route. */
    scopes?: readonly string[];
  }

  export interface AppConfig extends RouteConfig {
    /** By default, `ui://<server>/<name>.html`. */
    resourceUri?: string;
    /** An HTML file to use as the page. */
    template?: string;
    /** The origins that the page may reach. */
    csp?: {
      connectDomains?: readonly string[];
      resourceDomains?: readonly string[];
      frameDomains?: readonly string[];
      baseUriDomains?: readonly string[];
    };
    /** The scopes that a caller over HTTP needs, all of them, to see or use the route. */
    scopes?: readonly string[];
  }

  export interface CliConfig extends RouteConfig {
    /** Other names for the command's last word. */
    aliases?: readonly string[];
    /** The input's properties that are given by position, in order. */
    positionals?: readonly string[];
  }

  export type ScriptConfig = RouteConfig;

  export interface EventConfig extends RouteConfig {
    /** The tools whose calls the route sees. By default, all. */
    tools?: readonly ToolSelector[];
    /** The decisions that the route may give. By default, all that its event has. */
    outcomes?: readonly EventOutcome[];
    /** With `false`, the route never gives `updatedInput`. If it tries, the call is denied. */
    rewrites?: boolean;
    /** Where the route runs. By default, in the shared runtime if one is running. A route whose `outcomes` lists `deny` defaults to `standalone`. */
    runtime?: 'standalone' | 'shared';
    /** Lets a `shared` route run in the hook's own process when no server is running. */
    fallback?: 'standalone';
    /** What a failure means. By default `deny` for a route that lists `deny`, else `continue`. */
    onError?: 'continue' | 'deny';
    /** Puts a hash of the code that runs for the route in the contract, so that any edit needs review. */
    pin?: boolean;
    /** The files in the session's directory that the host watches for the route. */
    files?: readonly string[];
  }

  export interface MiddlewareConfig {
    /** What it is for. */
    description?: string;
    /** The providers that it needs. They run even for a route that lists others. */
    providers?: readonly string[];
    /** Puts a hash of the code that runs for the route in the contract, so that any edit needs review. */
    pin?: boolean;
  }

  export interface ProviderConfig extends RouteConfig {
    /** How long its value is kept. By default, `request`. */
    lifetime?: 'request' | 'process';
  }
}

type ToolConfig = import('agent-bundle').ToolConfig;
type ResourceConfig = import('agent-bundle').ResourceConfig;
type PromptConfig = import('agent-bundle').PromptConfig;
type AppConfig = import('agent-bundle').AppConfig;
type CliConfig = import('agent-bundle').CliConfig;
type ScriptConfig = import('agent-bundle').ScriptConfig;
type EventConfig = import('agent-bundle').EventConfig;
type ProviderConfig = import('agent-bundle').ProviderConfig;

declare module 'agent-bundle/config' {
  import type { AppConfig, CliConfig, ResourceConfig, Target, ToolConfig } from 'agent-bundle';

  export interface RoutesConfig {
    /** The routes' directory. The default is `src`. */
    root?: string;
    /** Globs, which may use `**` but not `!`. Only files that match can be routes. Each is tried from the project's folder and from `routes.root`, and one that matches a folder covers all that is in it. */
    include?: readonly string[];
    /** Globs, like those of `include`, of files that are not routes. */
    exclude?: readonly string[];
    /** Conventions to turn on: `commands`, `agents`. Without it, the files in those folders are not routes. */
    enable?: readonly ('commands' | 'agents')[];
    /** Conventions to turn off: `mcp`, `auth`, `middleware`, `state`, `instrumentation`, `tools`, `resources`, `prompts`, `apps`, `cli`, `scripts`, `events`, `providers`, `skills`. */
    disable?: readonly string[];
    /** Config keys for every route whose kind has them. A route's own value wins, and objects merge one level deep. */
    defaults?: ToolConfig & ResourceConfig & AppConfig & CliConfig & Readonly<Record<string, unknown>>;
    /** By route id: `false` drops the route, and `{source}` takes it from another file, with a warning. The id must be that of a route which has a file at its usual path. */
    overrides?: Readonly<Record<string, false | { source: string }>>;
  }

  export interface ServerConfig {
    /** A module whose default export makes an SDK server. */
    entry?: string;
    /** A program that the host starts. */
    command?: string;
    /** The address of a remote server. */
    url?: string;
    /** `routes` or `entry`: chooses between a route folder and an entry file of the same name. */
    mode?: 'routes' | 'entry';
    /** Passed when the host starts it. They are written into the artifact, so they are no place for secrets. */
    args?: readonly string[];
    /** Set when the host starts it. Like `args`, it is no place for secrets. */
    env?: Readonly<Record<string, string>>;
    /** The names of secrets that the host must pass on, never their values. */
    requiredEnv?: readonly string[];
    /** For a `url`: the variable that holds its token. */
    bearerTokenEnv?: string;
    /** Files, folders or globs to ship with this server, at the same paths. The contract holds their hash. A `command` or an argument that names one is resolved from the plugin's directory. */
    files?: readonly string[];
    /** The hosts that get the server. */
    targets?: readonly Target[];
  }

  export interface AgentBundleConfig {
    plugin: {
      /** The plugin's name. It becomes a file name, a URI scheme and a name in each host's manifest. */
      name: string;
      /** Shown in each host's list of plugins. */
      description?: string;
      /** By default, the version in package.json, else `0.0.0`. */
      version?: string;
    };
    /** Any of `portable`, `claude`, `codex`, `copilot`, `cursor`. The default is `portable`. Each route has a capability state on each. */
    targets?: readonly Target[];
    routes?: RoutesConfig;
    mcp?: {
      /** By name, each server's own keys. */
      servers?: Readonly<Record<string, ServerConfig>>;
    };
    cli?: {
      /** `routes` or `entry`: chooses between `src/cli/` and `src/cli.ts`. */
      mode?: 'routes' | 'entry';
    };
    /** Files, folders or globs to ship to every target, at the same paths, such as an addon of your own. The contract holds those that a host loads or may run. */
    files?: readonly string[];
    /** npm packages to ship unbundled, beside those that the build detects. */
    external?: readonly string[];
    /** Packages and modules to leave out. Each fails only if it is used. */
    omit?: readonly string[];
    /** `true` adds the hooks that keep the agent tree. */
    lineage?: boolean;
    /** `postgres` keeps state, notices and tasks in the database that `ROUTEC_STORE` names, so that a server can have replicas. */
    store?: 'postgres';
    contract?: {
      /** The contracts that npm packages may contribute. */
      allow?: readonly {
        package: string;
        digest: string;
      }[];
    };
    warnings?: {
      /** The warnings that you have read and accept, so that builds no longer print them. */
      accept?: readonly {
        code: string;
        route?: string;
        server?: string;
        file?: string;
        targets?: readonly Target[];
      }[];
    };
  }

  /** Types the root config. The compiler reads the argument and never runs it. */
  export function defineConfig(config: AgentBundleConfig): AgentBundleConfig;
}
