export default function authenticate(request: Request) {
  const id = request.headers.get('x-user');
  if (id === 'crash') {
    throw new Error('the directory is down');
  }
  return id ? { id } : new Response('Who are you?', { status: 401 });
}
