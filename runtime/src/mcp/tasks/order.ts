// What is kept of a call so that it can run later, on any replica. It is JSON, and holds no bearer token.

import type { JsonObject } from '../../artifact/entry.ts';
import type { Call } from '../../request/call.ts';
import type { Carrier } from '../../request/telemetry.ts';

export type Order = {
  /** All of the call that is data. */
  call: Pick<Call, 'routeId' | 'surface' | 'input' | 'defaultTimeoutMs' | 'observed' | 'actor'>;
  /** What the client declared. */
  capabilities: JsonObject;
  /** The client shows its model only the content of a result. */
  needsContent: boolean;
  /** The trace of the request that made the task. */
  trace?: Carrier;
};

/** Shorter text could be part of an ordinary claim by chance. */
const shortestSecret = 16;

export function orderOf(call: Call, needsContent: boolean, authorization = ''): Order {
  const { signal: _signal, client, input, actor, observed, ...rest } = call;
  const token = authorization.replace(/^\S+\s+/, '');
  const withoutToken = <Value>(value: Value) => copy(value, (text) => holds(text, token, authorization));
  const mcp = observed?.mcp && { ...observed.mcp, arguments: undefined };
  return {
    call: {
      ...copy(rest),
      input,
      observed: withoutToken({ ...observed, mcp }),
      // The id and the scopes decide what the task may do, so they stay as they are.
      actor: actor && { ...withoutToken(actor), ...copy({ id: actor.id, scopes: actor.scopes }) },
    },
    capabilities: client?.capabilities ?? {},
    needsContent,
  };
}

/** The call again, without the caller's connection. */
export function callIn({ call }: Order): Call {
  const mcp = call.observed?.mcp;
  return { ...call, observed: { ...call.observed, mcp: mcp && { ...mcp, arguments: call.input } } };
}

function holds(text: string, token: string, header: string): boolean {
  return token.length >= shortestSecret
    ? text.includes(token)
    : token !== '' && [token, header].includes(text);
}

function copy<Value>(value: Value, isSecret?: (text: string) => boolean): Value {
  const json = JSON.stringify(value, (_key, member) => {
    if (typeof member === 'string' && isSecret?.(member)) {
      return undefined;
    }
    if (member instanceof Set) {
      return [...member];
    }
    return typeof member === 'bigint' ? String(member) : member;
  });
  return JSON.parse(json);
}
