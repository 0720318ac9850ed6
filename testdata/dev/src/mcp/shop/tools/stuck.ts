import { writeFileSync } from 'node:fs';
import { z } from 'zod';

export const config = { description: 'Blocks its process, so that no signal handler runs.' };

export const inputSchema = z.object({ pidFile: z.string() });

export default ({ input }: { input: { pidFile: string } }) => {
  writeFileSync(input.pidFile, String(process.pid));
  return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60_000);
};
