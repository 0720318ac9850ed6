// What completes a request's context. It opens before the route runs and closes after it.

import type { AgentIdentity, AgentInvocation, AgentRequestScope } from '@agent-bundle/runtime';
import type { CanonicalEvent } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import type { Capability } from '../artifact/entry.ts';
import { callerOf, identify, identityOf } from '../identity/identify.ts';
import { withRoot } from '../identity/mcp.ts';
import type { Store } from '../state/store.ts';

/** What a surface saw of its caller. */
export interface Observations {
  readonly mcp?: {
    readonly transport: 'stdio' | 'http';
    readonly clientInfo?: { readonly name: string; readonly version: string };
    /** The request's `_meta`. */
    readonly meta?: Readonly<Record<string, unknown>>;
    /** A tool call's arguments as they were sent. */
    readonly arguments?: unknown;
    /** Asks the client for its directory. Present when it can be asked. */
    readonly root?: () => Promise<string | undefined>;
  };
  readonly event?: { readonly canonical: CanonicalEvent; readonly native: unknown };
}

export interface Opening {
  readonly artifact: Artifact;
  readonly capability: Capability;
  readonly invocation: AgentInvocation;
  signal(): AbortSignal;
  readonly observed: Observations;
}

export interface Scope {
  /** Spread into what `agent()` returns. */
  readonly context: AgentRequestScope;
  /** Called once, however the request ended, even when the route ignores its signal and runs on. */
  close?(): void | Promise<void>;
}

/** What a test puts in the place of the world. All else goes as it does in production. */
export interface Injection {
  /** Each axis that is given replaces the observed one. */
  readonly identity?: Partial<AgentIdentity>;
  /** Values by key. These providers are not loaded; the others run. */
  readonly providers?: Readonly<Record<string, unknown>>;
  /** Keeps state and notices off the disk: in what `durable` gives for a database, or else in memory. */
  readonly state?: { readonly initial?: unknown; durable?(file: string): Store };
}

/** What every request of an artifact shares. */
interface Plan {
  /** In order of name. */
  readonly providers: readonly Capability[];
  /** Whether any request needs more than its own identity. */
  readonly isPlain: boolean;
  readonly injection: Injection;
}

const plans = new WeakMap<Artifact, Plan>();
const noProviders = Object.freeze({}) as AgentRequestScope['providers'];

/** Applies to each later request of the artifact, on every surface. `initial` is read by the first one only. */
export function inject(artifact: Artifact, injection: Injection): void {
  plans.set(artifact, { ...planOf(artifact), isPlain: false, injection });
}

/** Runs outside any request. When it throws, the request fails and nothing is left open. */
export function openScope(opening: Opening): Scope | Promise<Scope> {
  const plan = planOf(opening.artifact);
  if (plan.isPlain) {
    return { context: { ...identityOf(opening, callerOf(opening)), providers: noProviders } };
  }
  return openWhole(opening, plan);
}

async function openWhole(opening: Opening, { providers, injection }: Plan): Promise<Scope> {
  const { artifact, capability } = opening;
  let caller = callerOf(opening);
  if (artifact.table.lineage) {
    caller = await (await import('../lineage/locate.ts')).locate(opening, caller);
  }
  if (caller.workspace.state === 'unavailable' && opening.observed.mcp?.root) {
    caller = withRoot(caller, await opening.observed.mcp.root());
  }
  const identified = identify(opening, caller, injection.identity);
  const listed = capability.config.providers?.map((name) => `provider:${name}`);
  const wanted = providers.filter(({ id }) => listed?.includes(id) ?? true);
  if (wanted.length === 0 && !artifact.routes.has('state')) {
    return { context: { ...identified.identity, providers: noProviders } };
  }
  return (await import('../providers/mount.ts')).mountScope(opening, identified, wanted, injection);
}

function planOf(artifact: Artifact): Plan {
  let plan = plans.get(artifact);
  if (!plan) {
    // From the table, so that a provider whose code is from another build fails its requests.
    const providers = artifact.table.routes.filter(({ kind }) => kind === 'provider');
    const isPlain = providers.length === 0 && !artifact.routes.has('state') && !artifact.table.lineage;
    plan = { providers, isPlain, injection: {} };
    plans.set(artifact, plan);
  }
  return plan;
}
