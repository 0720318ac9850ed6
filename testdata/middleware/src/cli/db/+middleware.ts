import { Agent } from '@agent-bundle/runtime';

export default ({ input }: MiddlewareProps, next: Next) =>
  input.force ? next() : Agent.Error({ code: 'unforced', children: 'Add --force.' });
