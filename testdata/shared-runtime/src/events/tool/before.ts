export { default } from '../../lib/count.ts';

export const config = { tools: ['shell'], outcomes: ['deny'] };
