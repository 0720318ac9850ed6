// Carries the actor that was admitted through the SDK, which knows only OAuth's AuthInfo.

import type { AgentActor } from '@agent-bundle/runtime';
import type { AuthInfo } from '@modelcontextprotocol/server';
import { grantedTo } from '../request/granted.ts';

/** An id has to tell callers apart as text. Untyped code often gives a database's integer, which does. */
export function isActor(value: unknown): value is AgentActor {
  const id = value instanceof Error ? undefined : (value as { id?: unknown } | undefined)?.id;
  return (typeof id === 'string' && id !== '') || typeof id === 'bigint' || Number.isSafeInteger(id);
}

export function authInfoOf(actor: AgentActor, resourceMetadataUrl?: string): AuthInfo {
  return {
    token: '',
    clientId: String(actor.id),
    scopes: grantedTo(actor),
    resourceMetadataUrl,
    extra: { actor },
  };
}

export function actorOf(authInfo: AuthInfo | undefined): AgentActor | undefined {
  return authInfo?.extra?.actor as AgentActor | undefined;
}
