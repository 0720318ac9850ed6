import { z } from 'zod';

export const config = { positionals: ['how'] } satisfies CliConfig;

export const inputSchema = z.discriminatedUnion('how', [
  z.object({ how: z.literal('copy'), 'to-shelf': z.string() }),
  z.object({ how: z.literal('drop') }),
]);

export default ({ input }: CliRouteProps<typeof inputSchema>) => input;
