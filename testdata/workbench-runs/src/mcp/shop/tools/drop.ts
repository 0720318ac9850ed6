import { z } from 'zod';

export const inputSchema = z.object({ what: z.string() });

export default ({ input }: { input: { what: string } }) => {
  // More than a pipe holds, so that the answer on stdout is sure to overtake it.
  console.error(`${'.'.repeat(1000)}\n`.repeat(300));
  console.error(`last words on ${input.what}`);
  throw input.what === 'text' ? 'only text' : new Error(`Dropped ${input.what}`);
};
