/** Careless on purpose: it puts the token in the actor. */
export default function auth(request: Request) {
  const header = request.headers.get('authorization') ?? '';
  const id = /^Bearer secret-token-of-(\w+)$/.exec(header)?.[1];
  const scopes = id === 'admin' ? ['jobs:write'] : [];
  return id ? { id, scopes, team: 'blue', session: { header } } : new Response(null, { status: 401 });
}
