// Runs a tool, a resource or a prompt through its built server.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { expand } from '../../../src/uri/template.ts';
import { type JsonObject, nameOf, type Route } from '../catalog.ts';
import { asText, h } from '../dom.ts';
import { jsonBlock } from '../show/code.ts';
import { actor } from './caller.ts';
import { type Message, run, Stopped } from './feed.ts';
import { asker } from './questions.ts';
import { type Result, verdictOf } from './report.ts';
import type { Running } from './running.ts';
import { showSent } from './sent.ts';
import { taskListener } from './task.ts';

export interface McpRequest extends JsonObject {
  server?: string;
  host: string;
  method: string;
  params: JsonObject;
  /** The answer may be a task. */
  tasks?: boolean;
}

export interface McpResponse extends Message {
  document?: AgentDocument;
  /** The caller that it was made as. */
  actor?: JsonObject;
}

export function requestOf(route: Route, host: string, input: JsonObject): McpRequest {
  const to = { server: route.serverId, host };
  const name = route.config.name ?? nameOf(route);
  if (route.kind === 'tool') {
    return { ...to, method: 'tools/call', params: { name, arguments: input } };
  }
  if (route.kind === 'prompt') {
    const texts = Object.entries(input).map(([key, value]) => [key, asText(value)]);
    return { ...to, method: 'prompts/get', params: { name, arguments: Object.fromEntries(texts) } };
  }
  const uri = route.config.uri ?? expand(route.config.uriTemplate ?? '', input);
  return { ...to, method: 'resources/read', params: { uri } };
}

/** Makes a request, and makes it again with the user's answers for as long as the route asks for input. */
export async function callServer(given: McpRequest, running: Running): Promise<McpResponse> {
  const request = { ...given, actor: actor() };
  const ask = asker(running);
  let answer = await exchange(request, running);
  while (answer.result?.resultType === 'input_required') {
    const { requestState } = answer.result;
    const inputResponses = await ask(answer.result);
    answer = await exchange(
      { ...request, params: { ...request.params, inputResponses, requestState } },
      running,
    ).catch(afterFirstRound);
  }
  return { ...answer, actor: request.actor };
}

/** The route has run as far as its question, whatever becomes of the request that carries the answer. */
function afterFirstRound(error: unknown): never {
  const isUnsent = error instanceof Stopped && error.how === 'not-run';
  throw isUnsent ? new Stopped('no-answer', `Your answer did not reach it: ${error.message}.`) : error;
}

export function resultOf(route: Route, { document, result, error, actor }: McpResponse): Result {
  const sent = () => showSent(route, result as CallToolResult, document?.value);
  return {
    verdict: verdictOf(error !== undefined || result?.isError === true),
    lead: actor && h('p.hint', null, 'Called as ', h('code', null, JSON.stringify(actor))),
    document,
    views: {
      'MCP result': () => jsonBlock(result ?? { error }),
      ...(route.kind === 'tool' && result && { 'Sent to the model': sent }),
    },
  };
}

async function exchange(request: McpRequest, running: Running): Promise<McpResponse> {
  const answer: McpResponse = {};
  const showTask = taskListener(running);
  await run('mcp', request, running.signal, (event) => {
    if (event.type === 'task') {
      showTask(event.run, event.task);
    }
    if (event.type !== 'message') {
      return running.hear(event);
    }
    const { method, params = {}, result, error } = event.message;
    if (method === 'notifications/progress') {
      const { progress, total, message } = params as { progress: number; total?: number; message?: string };
      running.progress({ completed: progress, total, message });
    } else if (method === 'notifications/message') {
      running.log(`${params.level}: ${asText(params.data)}`);
    } else if (method === 'notifications/routec/document') {
      answer.document = params.document as AgentDocument;
    } else if (method === undefined) {
      // A task's document comes with its result.
      const { 'routec/document': document = answer.document, ...meta } = (result?._meta ?? {}) as JsonObject;
      Object.assign(answer, { result: result?._meta ? { ...result, _meta: meta } : result, error, document });
    }
  });
  return answer;
}
