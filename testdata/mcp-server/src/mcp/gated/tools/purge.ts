import type { When } from 'agent-bundle';

export const when: When = ({ actor }) => actor?.id === 'admin';
export const unavailableReason = 'Only an admin may purge.';

export default () => 'purged';
