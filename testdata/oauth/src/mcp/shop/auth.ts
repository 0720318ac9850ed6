import { oauth } from 'agent-bundle/oauth';

const check = oauth(JSON.parse(process.env.OAUTH ?? '{}'));

// Wrapped, as by a project that adds claims of its own.
export default async function authenticate(request: Request) {
  const verdict = await check(request);
  return verdict instanceof Response ? verdict : { ...verdict, tenant: 'acme' };
}
