export const config = { targets: ['claude'], tools: ['shell'], outcomes: ['allow', 'deny'], onError: 'deny' };

export default ({ native }: { native: object }) => {
  const sent = JSON.stringify(native);
  if (sent.includes('explode')) {
    throw new Error('The guard fainted');
  }
  return sent.includes('open sesame') ? { outcome: 'allow' } : { outcome: 'deny', reason: 'Closed.' };
};
