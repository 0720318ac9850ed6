import { Agent } from '@agent-bundle/runtime';
import { z } from 'zod';

export const config = { uriTemplate: 'books://{title}/chapters/{n}{?lang,mark*}' } satisfies ResourceConfig;
export const inputSchema = z.strictObject({
  title: z.string(),
  n: z.number().int(),
  lang: z.string().optional(),
  mark: z.array(z.string()).optional(),
});

export const complete = {
  title: (typed: string) => Array.from({ length: 150 }, (_, index) => `${typed}${index}`),
};

export default function chapter({ input }: ResourceRouteProps<typeof inputSchema>) {
  return input.n > 9 ? <Agent.Error code="not-found">The book is shorter.</Agent.Error> : input;
}
