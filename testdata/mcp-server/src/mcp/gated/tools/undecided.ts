export function when(): boolean {
  throw new Error('cannot decide');
}

export default () => 'ran';
