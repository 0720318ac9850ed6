export default function authenticate(request: Request) {
  const isKnown = request.headers.get('authorization') === 'Bearer ada';
  return isKnown ? { id: 'ada' } : Response.json({ error: 'who?' }, { status: 401 });
}
