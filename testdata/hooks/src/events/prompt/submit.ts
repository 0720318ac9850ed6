export { default } from '../../lib/obey.tsx';

export const config = { outcomes: ['deny'], timeoutMs: 500 };
