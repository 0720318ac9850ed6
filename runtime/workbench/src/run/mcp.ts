// Runs a tool, a resource or a prompt through its built server.

import type { AgentDocument } from '@agent-bundle/runtime';
import { expand } from '../../../src/uri/template.ts';
import { type Message, run } from '../api.ts';
import { type JsonObject, nameOf, type Route } from '../catalog.ts';
import { asText } from '../dom.ts';
import { type Answer, type Question, questionForm, type Refusal } from '../form/question.ts';
import { jsonBlock } from '../show/code.ts';
import type { Result, Running } from './outcome.ts';

export interface McpRequest extends JsonObject {
  server?: string;
  host: string;
  method: string;
  params: JsonObject;
}

export interface McpResponse extends Message {
  document?: AgentDocument;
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
export async function callServer(request: McpRequest, running: Running): Promise<McpResponse> {
  let answer = await exchange(request, running);
  let given: Record<string, Answer> = {};
  while (answer.result?.resultType === 'input_required') {
    const { inputRequests, requestState, _meta } = answer.result;
    const reasons = (_meta as Record<string, Record<string, string>> | undefined)?.['routec/refused'];
    const inputResponses: typeof given = {};
    for (const [key, { params }] of Object.entries(inputRequests as Record<string, { params: Question }>)) {
      const refusal = reasons?.[key] ? { reason: reasons[key], content: given[key]?.content } : undefined;
      inputResponses[key] = await ask(params, refusal, running);
    }
    given = inputResponses;
    answer = await exchange(
      { ...request, params: { ...request.params, inputResponses, requestState } },
      running,
    );
  }
  return answer;
}

export function resultOf({ document, result, error }: McpResponse): Result {
  return {
    failed: error !== undefined || result?.isError === true,
    document,
    views: { 'MCP result': () => jsonBlock(result ?? { error }) },
  };
}

async function exchange(request: McpRequest, running: Running): Promise<McpResponse> {
  const answer: McpResponse = {};
  await run('mcp', request, running.signal, (event) => {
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
      Object.assign(answer, { result, error });
    }
  });
  return answer;
}

function ask(question: Question, refusal: Refusal | undefined, running: Running): Promise<Answer> {
  return new Promise((resolve, reject) => {
    running.signal.addEventListener('abort', reject);
    const form = questionForm(question, refusal, (answer) => {
      running.ask(undefined);
      resolve(answer);
    });
    running.ask(form);
  });
}
