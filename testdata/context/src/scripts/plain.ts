export { report as default } from '../report';
