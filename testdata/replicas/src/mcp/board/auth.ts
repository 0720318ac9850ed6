export default (request: Request) => ({ id: request.headers.get('x-user') ?? 'ann' });
