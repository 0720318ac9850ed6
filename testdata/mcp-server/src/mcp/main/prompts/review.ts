import { z } from 'zod';

export const config = { description: 'Reviews a book.' } satisfies PromptConfig;

// The id makes the schema a reference, in which the slash is escaped.
export const inputSchema = z
  .object({
    tone: z.enum(['kind', 'keen', 'harsh']).describe('How to put it.'),
    words: z.number().default(100),
  })
  .meta({ id: 'book/review' });

export default ({ input }: PromptRouteProps<typeof inputSchema>) => ({
  messages: [
    { role: 'user', content: `Be ${input.tone} in ${input.words + 1} words.` },
    { role: 'assistant', content: { type: 'text', text: 'Gladly.' } },
  ],
});
