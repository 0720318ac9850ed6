// The questions that a route can put to the client, whichever way the protocol era carries them.

import type { AgentClient, ElicitRequest, ElicitResult, SampleResult } from '@agent-bundle/runtime';
import {
  type ClientCapabilities,
  type InputRequest,
  inputRequired,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { messageOf, RequestError } from '../error/error.ts';
import { describeIssues } from '../schema/issues.ts';
import { fromJsonSchema, isLiteralSchema } from '../schema/literal.ts';
import { type Checked, checkerOf } from '../schema/schema.ts';
import { isElicited, isRoots, isSampled, isSampledList } from './answers.ts';
import type { Connection } from './service.ts';

export interface Question {
  readonly key: string;
  readonly request: InputRequest;
  /** Gives what the route receives, or what is wrong with the client's answer. */
  read(response: unknown): Checked | Promise<Checked>;
}

export type Ask = (question: Question) => Promise<unknown>;

/** A person may take this long. The request's own deadline and cancellation still end the wait. */
const patienceMs = 24 * 60 * 60 * 1000;

const sessionless =
  'The server cannot ask this client anything, because the request has no session. A server started with ' +
  '--stateless keeps none, and can ask only clients of protocol 2026-07-28.';

const malformed: Checked = { issues: [{ message: 'it is not an answer to this kind of question' }] };

export function questionsOf(ask: Ask): Pick<AgentClient, 'elicit' | 'sample' | 'roots'> {
  let asked = 0;
  const put = (key: string | undefined, request: InputRequest, read: Question['read']) =>
    ask({ key: key ?? `question-${++asked}`, request, read });
  return {
    async elicit(request, options) {
      const read = (response: unknown) => readElicited(request, response);
      return (await put(options?.key, elicitation(request), read)) as ElicitResult<never>;
    },
    async sample(request, options) {
      return (await put(
        options?.key,
        inputRequired.createMessage(request as never),
        readSampled,
      )) as SampleResult;
    },
    async roots(options) {
      const read = (value: unknown) => (isRoots(value) ? { value: value.roots } : malformed);
      return (await put(options?.key, inputRequired.listRoots(), read)) as { uri: string }[];
    },
  };
}

/** A route always gets one block as `content`, also from a client that sends a list. */
function readSampled(response: unknown): Checked {
  if (!isSampledList(response)) {
    return isSampled(response) ? { value: response } : malformed;
  }
  const blocks = response.content;
  const texts = blocks.flatMap((block) => (block.type === 'text' ? [block.text] : []));
  const media = texts.length === 0 ? blocks[0] : undefined;
  return { value: { ...response, content: media ?? { type: 'text', text: texts.join('\n') }, blocks } };
}

export interface Lack {
  readonly requiredCapabilities: ClientCapabilities;
  readonly message: string;
}

/** What a client would have to declare, beyond what it did, to be asked this question. */
export function lackOf(request: InputRequest, declared: ClientCapabilities): Lack | undefined {
  const lack = (name: string, requiredCapabilities: ClientCapabilities) => ({
    requiredCapabilities,
    message: `The client gave no answer: it does not support ${name}`,
  });
  if (request.method !== 'elicitation/create') {
    const name = request.method === 'roots/list' ? 'roots' : 'sampling';
    return declared[name] ? undefined : lack(name, { [name]: {} });
  }
  const mode = request.params.mode ?? 'form';
  const modes = declared.elicitation;
  // A client that declares no mode of elicitation supports forms.
  if (modes && (modes[mode] || (mode === 'form' && !modes.url))) {
    return undefined;
  }
  return lack(modes ? `elicitation (${mode})` : 'elicitation', { elicitation: { [mode]: {} } });
}

function elicitation(request: ElicitRequest): InputRequest {
  if (request.mode === 'url') {
    return inputRequired.elicitUrl(request);
  }
  const { message, requestedSchema: schema } = request;
  return inputRequired.elicit({
    message,
    requestedSchema: (isLiteralSchema(schema) ? schema.schema : schema) as never,
  });
}

async function readElicited(request: ElicitRequest, response: unknown): Promise<Checked> {
  if (!isElicited(response)) {
    return malformed;
  }
  const { action } = response;
  const content = response.content ?? {};
  if (action !== 'accept') {
    return { value: { action } };
  }
  if (request.mode === 'url') {
    return { value: { action, content } };
  }
  const schema = request.requestedSchema;
  const declared = '~standard' in schema || isLiteralSchema(schema) ? schema : fromJsonSchema({ ...schema });
  const checked = await checkerOf(declared)(content);
  return checked.issues ? checked : { value: { action, content: checked.value } };
}

/** The handshake revisions let a server send the client a request, and wait for it in the middle of a route. */
export function askDirectly(server: Server, connection: Connection, ctx: ServerContext): Ask {
  return async ({ request, read }) => {
    const obstacle = connection.lasting
      ? lackOf(request, server.getClientCapabilities() ?? {})?.message
      : sessionless;
    if (obstacle) {
      throw new RequestError('client-unavailable', obstacle);
    }
    let response: unknown;
    try {
      response = await send(server, request, { relatedRequestId: ctx.mcpReq.id, signal: ctx.mcpReq.signal });
    } catch (cause) {
      throw new RequestError('client-unavailable', `The client gave no answer: ${messageOf(cause)}`, {
        cause,
      });
    }
    const checked = await read(response);
    if (checked.issues) {
      const problem = describeIssues(checked.issues);
      throw new RequestError('invalid-input', `The client's answer is not valid: ${problem}`);
    }
    return checked.value;
  };
}

function send(server: Server, request: InputRequest, related: object): Promise<unknown> {
  const options = { ...related, timeout: patienceMs };
  if (request.method === 'elicitation/create' && request.params.mode === 'url') {
    return server.elicitInput({ ...request.params, elicitationId: crypto.randomUUID() }, options);
  }
  return server.request(request, options);
}
