// Carries the actor that was admitted through the SDK, which knows only OAuth's AuthInfo.

import type { AgentActor } from '@agent-bundle/runtime';
import type { AuthInfo } from '@modelcontextprotocol/server';
import { canonicalJson } from '../schema/canonical.ts';

export function authInfoOf(actor: AgentActor): AuthInfo {
  // An actor from untyped code may have no id. Then all its claims together tell it from the others.
  return { token: '', clientId: String(actor.id ?? canonicalJson(actor)), scopes: [], extra: { actor } };
}

export function actorOf(authInfo: AuthInfo | undefined): AgentActor | undefined {
  return authInfo?.extra?.actor as AgentActor | undefined;
}
