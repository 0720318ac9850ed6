import { stdout } from 'node:process';

const ways = {
  print() {
    console.log('file://elsewhere/not-a-frame.mjs:1:1 and noise from console.log');
    process.stdout.write('noise from process.stdout\n');
    stdout.write('noise from an import\n');
    return 'printed';
  },
  throw() {
    throw new Error('the handler broke');
  },
  reject() {
    Promise.reject(new Error('nobody waits for this'));
    setTimeout(() => {
      throw new Error('nobody catches this');
    });
    return 'left behind';
  },
  map: () => ({ index: new Map() }),
  response: () => new Response('unread'),
  data: () => Promise.reject({ status: 503 }),
  flood: () => 'x'.repeat(11 * 1024 * 1024),
  list: () => [1, 2],
  nothing() {},
};

export default ({ input }: { input: { way: keyof typeof ways } }) => ways[input.way]();
