// The root config, agent-bundle.config.ts.

declare module 'agent-bundle/config' {
  import type { AppConfig, CliConfig, ResourceConfig, Target, ToolConfig } from 'agent-bundle';

  /** One MCP server: generated from routes, or exactly one of `entry`, `command` and `url`. */
  export interface ServerConfig {
    /** A module that default-exports a server factory. */
    entry?: string;
    command?: string;
    url?: string;
    args?: readonly string[];
    env?: Readonly<Record<string, string>>;
    targets?: readonly Target[];
    /** Chooses between a route folder and an entry file of the same name. */
    mode?: 'routes' | 'entry';
    /** Files to ship with a `command`. */
    files?: readonly string[];
    /** The variable that holds the bearer token for a `url`. */
    bearerTokenEnv?: string;
    /** Names of variables that the host must pass on; never their values. */
    requiredEnv?: readonly string[];
  }

  export interface RoutesConfig {
    /** The source root. By default, `src`. */
    root?: string;
    include?: readonly string[];
    exclude?: readonly string[];
    /** Conventions to turn off. */
    disable?: readonly string[];
    /** `config` keys given to every route whose kind has them. A route's own value wins. */
    defaults?: ToolConfig & ResourceConfig & AppConfig & CliConfig & Readonly<Record<string, unknown>>;
    /** By route id: false removes the route, and `source` takes it from another file. */
    overrides?: Readonly<Record<string, false | { source: string }>>;
  }

  export interface AgentBundleConfig {
    plugin: { name: string; description?: string; version?: string };
    targets?: readonly Target[];
    routes?: RoutesConfig;
    mcp?: { servers?: Readonly<Record<string, ServerConfig>> };
    cli?: { mode?: 'routes' | 'entry' };
    /** Files, folders or globs to ship to every target at the same paths, such as a native addon. */
    files?: readonly string[];
    /** Adds the hooks that keep the live agent tree. */
    lineage?: boolean;
    /** The contracts that dependencies may contribute. */
    contract?: { allow?: readonly { package: string; digest: string }[] };
  }

  /** Types the root config. The compiler reads the argument and never runs it. */
  export function defineConfig(config: AgentBundleConfig): AgentBundleConfig;
}
