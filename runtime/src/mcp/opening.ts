// Answers the handshake and the lists from the table, exactly as the SDK would, before the SDK is loaded.
// It takes only messages that are plainly well formed. Anything else, and all after it, goes to the SDK.

import type { JsonObject } from '../artifact/entry.ts';
import type { Catalog } from './catalog.ts';
import { toolsFor } from './readers.ts';
import { envelopeKeys, isInitializeParams, isModernParams, isObject, modernVersion } from './shapes.ts';

export interface Message {
  jsonrpc: '2.0';
  id?: string | number;
  method: string;
  params?: JsonObject;
}

export interface Opening {
  /** Whether the message was dealt with. */
  answer(message: unknown, send: (response: object) => void): boolean;
  /** The messages that changed the connection's state, which the SDK has to hear too. */
  readonly answered: readonly Message[];
}

/**
 * `discovered` does not settle the protocol revision: after a discovery, a client may still fall back to the
 * handshake.
 */
type Phase = 'new' | 'discovered' | 'modern' | 'initializing' | 'initialized';

interface Step {
  phase: Phase;
  result?: object;
  /** The name that the client gave in the handshake. */
  client?: string;
}

const handshakeVersions = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];

export function openingOf(catalog: Catalog): Opening {
  const answered: Message[] = [];
  let phase: Phase = 'new';
  let client: string | undefined;
  return {
    answered,
    answer(message, send) {
      if (!isMessage(message)) {
        return false;
      }
      const step = handshakeStep(catalog, phase, message, client) ?? modernStep(catalog, phase, message);
      if (!step || (step.result === undefined) !== (message.id === undefined)) {
        return false;
      }
      if (step.phase !== phase) {
        answered.push(message);
        phase = step.phase;
        client ??= step.client;
      }
      if (step.result) {
        send({ result: step.result, jsonrpc: '2.0', id: message.id });
      }
      return true;
    },
  };
}

function isMessage(value: unknown): value is Message {
  if (!isObject(value)) {
    return false;
  }
  const { jsonrpc, id, method, params, ...others } = value;
  return (
    jsonrpc === '2.0' &&
    (id === undefined || typeof id === 'string' || Number.isSafeInteger(id)) &&
    typeof method === 'string' &&
    (params === undefined || isObject(params)) &&
    Object.keys(others).length === 0
  );
}

function handshakeStep(
  catalog: Catalog,
  phase: Phase,
  { method, params = {} }: Message,
  client: string | undefined,
): Step | undefined {
  if (phase === 'new' || phase === 'discovered') {
    if (method !== 'initialize' || !isInitializeParams(params)) {
      return undefined;
    }
    const protocolVersion = handshakeVersions.find((known) => known === params.protocolVersion);
    const result = {
      protocolVersion: protocolVersion ?? handshakeVersions[0],
      capabilities: catalog.capabilities,
      serverInfo: catalog.serverInfo,
    };
    return { phase: 'initializing', result, client: nameIn(params.clientInfo) };
  }
  if (phase === 'modern' || Object.keys(params).length > 0) {
    return undefined;
  }
  if (method === 'notifications/initialized') {
    return { phase: 'initialized' };
  }
  const result = method === 'ping' ? {} : list(catalog, method, client);
  // The handshake revisions want an object at the root of an output schema, and the SDK wraps the others.
  const needsWrapping = result?.tools?.some(
    ({ outputSchema }) => outputSchema && outputSchema.type !== 'object',
  );
  return result && !needsWrapping ? { phase, result } : undefined;
}

function modernStep(catalog: Catalog, phase: Phase, { method, params }: Message): Step | undefined {
  if (phase === 'initializing' || phase === 'initialized' || !isModernParams(params)) {
    return undefined;
  }
  const stamp = {
    resultType: 'complete',
    ttlMs: 0,
    cacheScope: 'private',
    _meta: { [envelopeKeys.serverInfo]: catalog.serverInfo },
  };
  if (method === 'server/discover') {
    const result = { supportedVersions: [modernVersion], capabilities: catalog.capabilities, ...stamp };
    return { phase: phase === 'new' ? 'discovered' : phase, result };
  }
  const envelope = params?._meta as JsonObject;
  const listed = list(catalog, method, nameIn(envelope[envelopeKeys.clientInfo]));
  return listed && { phase: 'modern', result: { ...listed, ...stamp } };
}

function nameIn(clientInfo: unknown): string | undefined {
  return (clientInfo as { name: string } | undefined)?.name;
}

type Listed = Partial<Pick<Catalog, 'tools' | 'prompts' | 'resources' | 'resourceTemplates'>>;

function list(catalog: Catalog, method: string, client: string | undefined): Listed | undefined {
  const { capabilities, tools, prompts, resources, resourceTemplates } = catalog;
  switch (method) {
    case 'tools/list':
      // Only a tool's own code can answer its `when`.
      return catalog.gated.length === 0 ? { tools: toolsFor(client, tools) } : undefined;
    case 'prompts/list':
      return capabilities.prompts && { prompts };
    case 'resources/list':
      return capabilities.resources && { resources };
    case 'resources/templates/list':
      return capabilities.resources && { resourceTemplates };
  }
  return undefined;
}
