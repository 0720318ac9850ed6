import { toNodeHandler } from '@modelcontextprotocol/node';
import express from 'express';
import { custom, serveUntilStopped, shop } from './handlers.mjs';

const app = express();
app.use('/guarded', toNodeHandler(shop));
app.use('/custom', toNodeHandler(custom));
app.use(express.json());
app.all('/careless', toNodeHandler(shop, { onerror: console.error }));
app.all('/api/v1/tools', (req, res) => {
  const actor = { id: req.get('x-user'), team: 'north' };
  return toNodeHandler({ fetch: (request) => shop.fetch(request, { actor }) })(req, res, req.body);
});
serveUntilStopped(app.listen(0, '127.0.0.1'));
