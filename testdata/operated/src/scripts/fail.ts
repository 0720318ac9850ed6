export const config = { providers: [] };

export default function fail() {
  throw new RangeError('out of stock');
}
