import { z } from 'zod';

export const config = { cli: true, description: 'Shift a number.' };

export const inputSchema = z.object({ input: z.number(), by: z.number() }).meta({ id: 'Offset' });

export default function offset({ input }: ToolRouteProps<typeof inputSchema>) {
  return String(input.input + input.by);
}
