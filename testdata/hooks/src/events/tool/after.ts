export { default } from '../../lib/obey.tsx';
