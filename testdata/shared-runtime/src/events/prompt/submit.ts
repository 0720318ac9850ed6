export { default } from '../../lib/count.ts';

export const config = { runtime: 'shared', onError: 'deny' };
