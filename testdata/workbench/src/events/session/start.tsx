import { Agent } from '@agent-bundle/runtime';

export const config = { targets: ['claude'], runtime: 'shared' };

export default ({ canonical }: EventRouteProps) => (
  <Agent.Context>Opened by {canonical.provenance.runtime}</Agent.Context>
);
