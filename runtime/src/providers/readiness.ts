// Whether a server can do its work: what its process providers say, and the store that its replicas share.

import type { Artifact } from '../artifact/artifact.ts';
import type { RouteContract } from '../artifact/entry.ts';
import { loadRoute } from '../artifact/load.ts';
import { RequestError } from '../error/error.ts';
import type { Environment } from '../identity/environment.ts';
import { platform } from '../platform/platform.ts';
import { describeFault } from '../request/fault.ts';
import { startLifetime } from '../request/lifetime.ts';
import { unsampled } from '../request/telemetry.ts';
import { clusterOf, storeAddress } from '../state/cluster.ts';
import { processValue } from './process.ts';

/** Says that something which the server needs is down, by a throw or by `false`. */
type Probe = (signal: AbortSignal) => unknown;

const patienceMs = 2000;

/** Those who ask together share one round of probes, so a flood of them costs the database one query at a time. */
export function readinessOf(artifact: Artifact, { plugin }: Environment): () => Promise<boolean> {
  const probes = [...artifact.routes.values()]
    .filter(({ kind, config }) => kind === 'provider' && config.lifetime === 'process')
    .map((provider) => [provider.id, probeOf(artifact, provider, plugin)] as const);
  if (storeAddress(artifact)) {
    probes.push(['the store', async () => (await clusterOf(artifact))?.check()]);
  }
  const failing = new Set<string>();
  let round: Promise<boolean> | undefined;

  // The cause is for the operator alone, and is logged once for each outage.
  const passes = async ([name, probe]: readonly [string, Probe]) => {
    try {
      await run(artifact, probe);
      if (failing.delete(name)) {
        platform.warn(`${artifact.entry.name}: ${name} is ready again`);
      }
      return true;
    } catch (error) {
      if (!failing.has(name)) {
        failing.add(name);
        platform.warn(`${artifact.entry.name}: ${name} is not ready: ${describeFault(error)}`);
      }
      return false;
    }
  };
  return () => {
    round ??= Promise.all(probes.map(passes)).then((passed) => {
      round = undefined;
      return !passed.includes(false);
    });
    return round;
  };
}

async function run(artifact: Artifact, probe: Probe): Promise<void> {
  const lifetime = startLifetime('its check', undefined, patienceMs);
  try {
    if ((await lifetime.race(unsampled(artifact, () => probe(lifetime.signal())))) === false) {
      throw new RequestError('unavailable', 'its check gave false.');
    }
  } finally {
    lifetime.end();
  }
}

/** It makes the value if no request has, so a provider with no `ready` is ready once its factory has run. */
function probeOf(artifact: Artifact, provider: RouteContract, plugin: Environment['plugin']): Probe {
  return async (signal) => {
    const value = await processValue(artifact, provider, plugin);
    const { ready } = (await loadRoute(artifact, provider.id)).module;
    signal.throwIfAborted();
    return typeof ready === 'function' ? ready(value, { signal }) : true;
  };
}
