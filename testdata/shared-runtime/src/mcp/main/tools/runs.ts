import { runs } from '../../../lib/count.ts';

export default function account() {
  return { ...runs, pid: process.pid };
}
