// A route's `config.scopes` against those that its caller was granted.

import type { AgentActor } from '@agent-bundle/runtime';
import type { RouteContract } from '../artifact/entry.ts';
import { RequestError } from '../error/error.ts';
import type { Call } from './call.ts';
import type { Run } from './run.ts';

export type Caller = Pick<Call, 'actor' | 'observed'>;

export function scopesOf(route: RouteContract | undefined): readonly string[] {
  return (route?.config.scopes as string[] | undefined) ?? [];
}

/** `scopes` is the project's own field: a list, a Set, or OAuth's text with spaces. Anything else grants none. */
export function grantedTo(actor: AgentActor | undefined): string[] {
  const scopes = actor?.scopes;
  if (typeof scopes === 'string') {
    return scopes.split(' ').filter(Boolean);
  }
  const isList = Array.isArray(scopes) || scopes instanceof Set;
  return isList ? [...scopes].filter((scope) => typeof scope === 'string') : [];
}

/** With no actor and no HTTP, the caller is the machine's own user, who needs no scopes. */
export function lacksScopes({ actor, observed }: Caller, route: RouteContract | undefined): boolean {
  const needed = scopesOf(route);
  if (needed.length === 0 || (actor === undefined && observed?.mcp?.transport !== 'http')) {
    return false;
  }
  const granted = grantedTo(actor);
  return needed.some((scope) => !granted.includes(scope));
}

export function scopeRefusal(route: RouteContract): RequestError {
  return new RequestError('insufficient-scope', `This needs the scopes: ${scopesOf(route).join(' ')}`);
}

export function checkScopes({ call, contract }: Run): void {
  if (lacksScopes(call, contract)) {
    throw scopeRefusal(contract);
  }
}
