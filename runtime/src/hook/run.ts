// Runs one event in this process. A standalone hook, the shared runtime and tests all come through here.

import type { AgentDocument } from '@agent-bundle/runtime';
import type { CanonicalEvent, EventResult } from 'agent-bundle';
import type { Artifact } from '../artifact/artifact.ts';
import { errorOf } from '../document/document.ts';
import { messageOf } from '../error/error.ts';
import { placeIn } from '../error/place.ts';
import { mapStack } from '../node/stack.ts';
import { invoke } from '../request/invoke.ts';
import { type Answer, answerCall, answerOf, failureAnswer, neutralAnswer, type Verdict } from './answer.ts';
import { canonicalOf, type Runtime } from './canonical.ts';
import { type Delivery, hookOf, type Policy, policyFor } from './table.ts';
import { doubtAbout } from './unclear.ts';

export interface EventRun extends Answer {
  /** Both are absent when no route ran. */
  canonical?: CanonicalEvent;
  document?: AgentDocument;
}

export interface EventOptions {
  runtime?: Runtime;
  signal?: AbortSignal;
}

/** Gives the host's answer to a payload. It throws only when the artifact has no hook for the event. */
export async function runEvent(
  artifact: Artifact,
  delivery: Delivery,
  { runtime = 'standalone', signal }: EventOptions = {},
): Promise<EventRun> {
  const { event, native } = delivery;
  const hook = hookOf(artifact.table, event);
  const run: EventRun = {};
  let fault: unknown;
  try {
    const policy = policyFor(hook, native);
    if (!policy) {
      return neutralAnswer(hook);
    }
    run.canonical = canonicalOf(artifact.table, delivery, runtime);
    const props = { canonical: run.canonical, native };
    run.document = await invoke(artifact, {
      routeId: `event:${event}`,
      surface: 'event',
      props,
      observed: { event: props },
      signal,
      defaultTimeoutMs: policy.timeoutMs,
      onFault: (error) => {
        fault = error;
      },
    });
    const verdict = verdictOf(run.document, policy);
    if (verdict.updatedInput && !policy.rewrites) {
      // Whatever `onError` says: the tool would otherwise run on the input that the route refused.
      const reason = `event:${event} gave updatedInput, and its config has rewrites: false`;
      return { ...run, ...answerOf(event, hook, { outcome: 'deny', reason }), problem: reason };
    }
    const doubt = doubtAbout(run.document, verdict);
    if (doubt && policy.onError === 'deny') {
      throw new Error(doubt);
    }
    // An unclear result decides nothing, but its context is still sent.
    const clear: Verdict = doubt ? { outcome: 'continue', context: verdict.context } : verdict;
    const answer = answerCall(event, hook, clear, run.canonical.payload);
    return { ...run, ...answer, problem: doubt ? `event:${event}: ${doubt}` : answer.problem };
  } catch (error) {
    const cause = messageOf(error).replace(`event:${event} `, 'it ');
    const place = placeOf(fault);
    return { ...run, ...failureAnswer(event, hook, place ? cause.replace(/\.$/, '') + place : cause) };
  }
}

/**
 * Reads the route's decision from its document. It throws if the route failed or broke its declared policy.
 */
function verdictOf(document: AgentDocument, policy: Policy): Verdict {
  const failure = errorOf(document);
  if (failure) {
    throw new Error(failure.message);
  }
  const nodes = document.root.children;
  if (nodes.some((node) => node.kind === 'text' && /^(allow|ask|deny)$/.test(node.text))) {
    throw new Error("text decides nothing: return an object, such as { outcome: 'deny' }");
  }
  const context = nodes.flatMap((node) => (node.kind === 'context' ? node.text : [])).join('\n\n');
  return { ...resultOf(document.value ?? { outcome: 'continue' }, policy), context };
}

function resultOf(value: unknown, policy: Policy): EventResult {
  const { outcome, reason, updatedInput } = value as EventResult;
  if (!policy.outcomes.includes(outcome)) {
    const given = outcome === undefined ? 'no outcome' : `the outcome ${JSON.stringify(outcome)}`;
    throw new Error(`its value has ${given}, and it may give only ${policy.outcomes.join(', ')}`);
  }
  // A denial stands, whatever else is wrong with it.
  if (outcome === 'deny') {
    return { outcome, reason: typeof reason === 'string' ? reason : JSON.stringify(reason ?? undefined) };
  }
  if (reason !== undefined && typeof reason !== 'string') {
    throw new Error('its reason is not a string');
  }
  if (updatedInput !== undefined && policy.rewrites === undefined) {
    throw new Error('this event takes no updatedInput');
  }
  if (updatedInput !== undefined && Object.prototype.toString.call(updatedInput) !== '[object Object]') {
    throw new Error('its updatedInput is not an object');
  }
  return { outcome, reason, updatedInput };
}

/** Where in the user's source an error was thrown. A hook has one line to say it in. */
function placeOf(fault: unknown): string {
  const error = fault as Error | null | undefined;
  const stack = (error?.cause as Error | null | undefined)?.stack ?? error?.stack;
  const place = placeIn(mapStack(String(stack)));
  return place ? `, at ${place}` : '';
}
