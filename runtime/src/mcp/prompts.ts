// prompts/list and prompts/get.

import { answer, type Served } from './exchange.ts';
import { promptResult } from './project.ts';
import { permitted } from './scopes.ts';
import { fromStrings } from './strings.ts';
import { findRoute } from './tools.ts';

export function servePrompts(served: Served): void {
  const { server, catalog } = served;

  server.setRequestHandler('prompts/list', (_request, ctx) => ({
    prompts: permitted(served, ctx, catalog.prompts, ({ name }) => served.find('prompt', name)),
  }));

  server.setRequestHandler('prompts/get', ({ params }, ctx) => {
    const prompt = findRoute(served, 'prompt', params.name);
    const input = fromStrings(prompt, params.arguments ?? {});
    return answer(served, ctx, { routeId: prompt.id, input }, (document) => promptResult(document, prompt));
  });
}
