import { z } from 'zod';
import { askModel } from '../../../samples.ts';

export const config = { description: 'Asks the model.' };

export const inputSchema = z.object({ prompt: z.string() });

export default async function route({ input }: ToolRouteProps<typeof inputSchema>) {
  return `LLM response: ${await askModel('answer', input.prompt)}`;
}
