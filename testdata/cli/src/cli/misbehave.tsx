import { setTimeout } from 'node:timers/promises';
import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { positionals: ['how'] };

export const inputSchema = z.object({ how: z.enum(['throw', 'refuse', 'wait', 'hang', 'flood', 'linger']) });

export default async function Misbehave({ input, signal }: CliRouteProps<typeof inputSchema>) {
  switch (input.how) {
    case 'throw':
      throw new Error('out of shelf');
    case 'refuse':
      return <Agent.Error code="full">The shelf is full.</Agent.Error>;
    case 'wait':
      console.log('waiting');
      return setTimeout(600_000, undefined, { signal }).finally(async () => {
        await setTimeout(10);
        console.error('cleaned up');
      });
    case 'hang':
      return new Promise(() => {});
    case 'flood':
      return 'line\n'.repeat(400_000);
    case 'linger':
      setInterval(() => {}, 1000);
      return 'done';
  }
}
