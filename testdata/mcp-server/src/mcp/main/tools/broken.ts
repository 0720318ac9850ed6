import { useAgent as currentRequest } from '@agent-bundle/runtime';

currentRequest();

export default () => 'unreachable';
