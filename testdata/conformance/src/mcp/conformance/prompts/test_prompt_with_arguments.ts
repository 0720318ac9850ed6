import { z } from 'zod';

export const config = { description: 'Takes two arguments.' };

export const inputSchema = z.object({ arg1: z.string(), arg2: z.string() });

export const complete = {
  arg1: (typed: string) => ['paris', 'park', 'party'].filter((word) => word.startsWith(typed)),
};

export default function route({ input }: PromptRouteProps<typeof inputSchema>) {
  return `Prompt with arguments: arg1='${input.arg1}', arg2='${input.arg2}'`;
}
