export { default } from '../../lib/obey.tsx';

export const config = { targets: ['claude', 'codex'] };
