import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { custom, serveUntilStopped, shop } from './handlers.mjs';

const app = new Hono();
app.all('/guarded/*', (c) => shop.fetch(c.req.raw));
app.mount('/custom', custom.fetch);
app.all('/api/v1/tools', (c) =>
  shop.fetch(c.req.raw, { actor: { id: c.req.header('x-user'), team: 'north' } }),
);
serveUntilStopped(serve({ fetch: app.fetch, port: 0, hostname: '127.0.0.1' }));
