import { existsSync } from 'node:fs';
import { z } from 'zod';

export const inputSchema = z.object({ until: z.string() });

export default ({ input }: { input: { until: string } }) => {
  console.error('spinning');
  while (!existsSync(input.until)) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  return 'Unblocked';
};
