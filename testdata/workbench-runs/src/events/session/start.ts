export const config = { targets: ['claude'], runtime: 'shared' };

export default () => {
  console.error('spinning');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
};
