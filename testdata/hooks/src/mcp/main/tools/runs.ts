import { runs } from '../../../lib/obey.tsx';

export default function count() {
  return { count: runs.count, pid: process.pid };
}
