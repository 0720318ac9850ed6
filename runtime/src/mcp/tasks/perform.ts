// One run of a task: the same pipeline as any call, with the store in place of the caller's connection.

import type { AgentDocument, AgentProgress } from '@agent-bundle/runtime';
import { type CallToolResult, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { wellFormedJson } from '../../artifact/json.ts';
import { contractOf } from '../../artifact/load.ts';
import { messageOf } from '../../error/error.ts';
import { platform } from '../../platform/platform.ts';
import { detachedClient } from '../../request/detached.ts';
import { reportFault } from '../../request/fault.ts';
import { invoke } from '../../request/invoke.ts';
import { telemetryOf } from '../../request/telemetry.ts';
import { announcerOf } from '../exchange.ts';
import { toolResult } from '../project.ts';
import { questionsOf } from '../questions.ts';
import { contentResult } from '../readers.ts';
import { askThrough } from './asking.ts';
import { largestResult, longestStatus } from './limits.ts';
import type { TaskHost } from './open.ts';
import { callIn, type Order } from './order.ts';
import type { Attempt } from './store.ts';

export async function perform(host: TaskHost, order: Order, attempt: Attempt): Promise<void> {
  let result: CallToolResult;
  let hasRun = false;
  try {
    result = await resultOf(host, order, attempt, () => {
      hasRun = true;
    });
  } catch (error) {
    reportFault(order.call, error);
    return attempt.fail({ code: ProtocolErrorCode.InternalError, message: messageOf(error) });
  }
  if (!attempt.signal.aborted) {
    await (result.isError && !hasRun ? attempt.refuse(result) : attempt.complete(result));
  }
}

function run(host: TaskHost, order: Order, attempt: Attempt, onRun: () => void): Promise<AgentDocument> {
  const { capabilities } = order;
  platform.allowListeners(attempt.signal);
  return invoke(host.artifact, {
    ...callIn(order),
    signal: attempt.signal,
    onRun,
    client: {
      ...detachedClient,
      ...questionsOf(askThrough(attempt, capabilities)),
      ...announcerOf(host),
      capabilities,
    },
    progress: (progress) => attempt.status(statusOf(progress)),
  });
}

async function resultOf(
  host: TaskHost,
  order: Order,
  attempt: Attempt,
  onRun: () => void,
): Promise<CallToolResult> {
  const { call, trace } = order;
  const work = () => run(host, order, attempt, onRun);
  const document = await (telemetryOf(host.artifact)?.task(call.routeId, trace, work) ?? work());
  const tool = contractOf(host.artifact, call.routeId);
  const whole = toolResult(document, tool);
  const result = order.needsContent ? contentResult(whole, document.value) : whole;
  const added = host.onTaskDocument?.(call.observed?.mcp?.meta, document, call.routeId);
  const json = wellFormedJson(result);
  if (platform.byteLength(json) > largestResult) {
    throw new Error(
      `The result is larger than the ${largestResult / 1024 / 1024} MiB that a task may keep. Store it elsewhere, and return a link.`,
    );
  }
  return { ...JSON.parse(json), ...(added && { _meta: { ...result._meta, ...added } }) };
}

/** A task's progress is a line of text. */
function statusOf({ completed, total, message }: AgentProgress): string {
  const count = total === undefined ? `${completed}` : `${completed}/${total}`;
  return message ? `${message.slice(0, longestStatus)} (${count})` : count;
}
