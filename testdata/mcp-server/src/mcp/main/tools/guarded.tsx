import { Agent } from '@agent-bundle/runtime';

interface Props {
  input: { path: string };
}

export const precondition = ({ input }: Props) => input.path !== '/' || 'Refusing the root.';

export function mapError(error: Error) {
  if (error.message === 'missing') {
    return { code: 'not-found', message: 'Check the path.' };
  }
  return error.message === 'locked' ? <Agent.Markdown>It is **locked**.</Agent.Markdown> : undefined;
}

export default function guarded({ input }: Props) {
  throw new Error(input.path);
}
