import { z } from 'zod';

export const config = { positionals: ['how'] } satisfies CliConfig;

// The id makes the schema a reference, in which the slash is escaped.
export const inputSchema = z
  .discriminatedUnion('how', [
    z.object({ how: z.literal('copy'), 'to-shelf': z.string() }),
    z.object({ how: z.literal('drop') }),
  ])
  .meta({ id: 'book/move' });

export default ({ input }: CliRouteProps<typeof inputSchema>) => input;
