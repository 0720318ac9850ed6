// The test says who it is.
export default function authenticate(request: Request) {
  if (new URL(request.url).pathname === '/.well-known/own') {
    return new Response('public');
  }
  return JSON.parse(request.headers.get('x-actor') ?? 'null');
}
