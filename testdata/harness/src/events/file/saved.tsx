import { Agent } from '@agent-bundle/runtime';

export const config = { targets: ['claude', 'codex', 'cursor'] } satisfies EventConfig;

export default ({ canonical }: EventRouteProps<'file/saved'>) => (
  <Agent.Context>
    {canonical.provenance.runtime} {canonical.payload.filePath?.value}
  </Agent.Context>
);
