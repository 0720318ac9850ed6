import { Agent } from '@agent-bundle/runtime';

export default async function tenant({ input, completion }: MiddlewareProps, next: Next) {
  if (input.tenant !== 'ours') {
    return input.tenant === 'closed' ? 'Closed.' : <Agent.Error code="foreign">Not your tenant.</Agent.Error>;
  }
  const result = await next();
  if (result.error?.fault) {
    return <Agent.Error code="internal">Masked.</Agent.Error>;
  }
  if (completion?.value === 'filter') {
    return { ...result, value: { values: [completion.argument] } };
  }
  const page = (
    <>
      {result}
      <Agent.Text>In euros.</Agent.Text>
    </>
  );
  return completion?.value === 'nest' ? <Agent.Result value={{ cents: 0 }}>{page}</Agent.Result> : page;
}
