export const config = { outcomes: ['continue', 'deny'], providers: [] } satisfies EventConfig;

export default () => ({ outcome: 'deny', reason: 'guarded' });
