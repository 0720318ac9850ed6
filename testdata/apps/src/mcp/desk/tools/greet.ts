import { z } from 'zod';

export const config = { app: 'board' } satisfies ToolConfig;
export const inputSchema = z.object({ name: z.string().min(1) });
export const resultSchema = z.object({ greeting: z.string() });

export default ({ input }: ToolRouteProps<typeof inputSchema>) => ({ greeting: `Hello, ${input.name}` });
