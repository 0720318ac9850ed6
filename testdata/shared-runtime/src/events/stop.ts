export { default } from '../lib/count.ts';
