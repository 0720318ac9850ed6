import { z } from 'zod';

export const config = { description: 'Add books.', aliases: ['a'], positionals: ['shelf', 'files'] };

export const inputSchema = z.object({
  shelf: z.string().describe('Where they go.'),
  files: z.array(z.string()).optional(),
  maxFiles: z.number().int().min(1).default(5).describe('At most this many.'),
  format: z.enum(['m4b', 'mp3']).optional(),
  verify: z.boolean().default(true),
  trackNumber: z.array(z.number()).optional(),
  range: z.object({ from: z.number() }).optional(),
  baseURL: z.string().nullable().optional(),
});

export default function add({ input }: CliRouteProps<typeof inputSchema>) {
  return input;
}
