// /healthz and /readyz. A prober has no credentials, so it is told a status and never a cause.

import type { Artifact } from '../artifact/artifact.ts';
import { environmentOf } from '../node/environment.ts';
import { readinessOf } from '../providers/readiness.ts';

/** An `unready` server still takes requests, while its balancer learns to send them elsewhere. */
export type Phase = 'serving' | 'unready' | 'draining';

export interface Probes {
  phase: Phase;
  /** Whether anyone has asked /readyz. */
  isWatched: boolean;
  /** The answer to a request, if its path is a probe's. */
  answer(path: string): Promise<{ code: number; body: object }> | undefined;
}

export function probesOf(artifact: Artifact): Probes {
  const isReady = readinessOf(artifact, environmentOf(artifact));
  const liveness = async () => (probes.phase === 'draining' ? 'draining' : 'ok');
  const readiness = async () => {
    probes.isWatched = true;
    const status = probes.phase === 'serving' && (await isReady()) ? 'ok' : 'unavailable';
    return probes.phase === 'serving' ? status : 'draining';
  };
  const statuses = new Map<string, () => Promise<string>>([
    ['/healthz', liveness],
    ['/readyz', readiness],
  ]);
  const probes: Probes = {
    phase: 'serving',
    isWatched: false,
    answer: (path) =>
      statuses
        .get(path)?.()
        .then((status) => ({ code: status === 'ok' ? 200 : 503, body: { status } })),
  };
  return probes;
}
