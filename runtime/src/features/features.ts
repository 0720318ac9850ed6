// The features of a request, in the order in which they run. The scope closes in the opposite order.

import type { AgentIdentity, AgentRequestScope } from '@agent-bundle/runtime';
import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract } from '../artifact/entry.ts';
import type { Environment } from '../identity/environment.ts';
import { askForRoot, callerOf, settleIdentity } from '../identity/identify.ts';
import type { Feature, Scope } from '../request/scope.ts';
import type { StateInjection } from './lease.ts';

/**
 * What the features need from the platform, such as Node. Code behind a promise loads only in a request that
 * needs it.
 */
export interface Machine {
  environmentOf(artifact: Artifact): Environment;
  /** Adds to the caller's identity what the agent tree knows of it. */
  locate: Feature;
  stateful(): Promise<{
    leaseState(scope: Scope, injected?: StateInjection): Promise<void>;
    runProviders(
      scope: Scope,
      providers: readonly RouteContract[],
      injected?: Injection['providers'],
    ): Promise<void>;
  }>;
}

/** The stand-ins that a route test gives. Everything else works as in production. */
export interface Injection {
  /** Each axis that is given replaces the observed one. */
  readonly identity?: Partial<AgentIdentity>;
  /** Values by key. These providers are not loaded; the others run. */
  readonly providers?: Readonly<Record<string, unknown>>;
  readonly state?: StateInjection;
}

const noProviders = Object.freeze({}) as AgentRequestScope['providers'];

export function featuresOf(artifact: Artifact, machine: Machine, injection?: Injection): Feature[] {
  const { table } = artifact;
  // Not from `artifact.routes`, which would silently leave out a provider whose code is from another build.
  // That provider must fail the request.
  const providers = table.routes.filter(({ kind }) => kind === 'provider');
  const hasState = artifact.routes.has('state');
  // Without these, the server does not ask the client for its roots, so no call waits for that answer.
  const isPlain = providers.length === 0 && !hasState && !table.lineage && !injection;
  let stateful: ReturnType<Machine['stateful']> | undefined;
  const loadStateful = () => {
    stateful ??= machine.stateful();
    return stateful;
  };

  const readCaller: Feature = (scope) => {
    scope.caller = callerOf(scope.observed, machine.environmentOf(artifact));
  };
  const identify: Feature = (scope) =>
    settleIdentity(scope, machine.environmentOf(artifact), injection?.identity);
  const leaseState: Feature = async (scope) => (await loadStateful()).leaseState(scope, injection?.state);
  const provide: Feature = (scope) => {
    const listed = scope.contract.config.providers?.map((name) => `provider:${name}`);
    const wanted = providers.filter(({ id }) => listed?.includes(id) ?? true);
    scope.context.providers = noProviders;
    return wanted.length === 0
      ? undefined
      : loadStateful().then(({ runProviders }) => runProviders(scope, wanted, injection?.providers));
  };

  return [
    readCaller,
    table.lineage ? machine.locate : [],
    isPlain ? [] : askForRoot,
    identify,
    hasState ? leaseState : [],
    provide,
  ].flat();
}
