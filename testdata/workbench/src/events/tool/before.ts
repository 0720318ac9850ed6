export const config = { targets: ['claude', 'cursor'], tools: ['shell'], outcomes: ['deny'] };

export default ({ native }: { native: object }) =>
  JSON.stringify(native).includes('open sesame')
    ? undefined
    : { outcome: 'deny', reason: 'The shop is closed.' };
