// Reads the host's payload from stdin.

import { readSync } from 'node:fs';
import type { JsonObject } from '../artifact/entry.ts';

/** A payload can hold a whole file that the agent writes, or a tool's whole output. */
const largestPayload = 16 * 1024 * 1024;

/** How long a hook reads on in a payload that it refuses. A host whose write fails may not read the denial. */
export const drainMs = 1000;

/** Reads the descriptor itself, as a stream's machinery is slow to warm up. */
export async function readPayload(): Promise<JsonObject> {
  // Opening the stream stops a pipe from blocking, so the hook's deadline holds while the host is silent.
  const { fd } = process.stdin;
  const chunks: Buffer[] = [];
  let size = 0;
  let giveUpAt = Number.POSITIVE_INFINITY;
  for (let chunk = readSome(fd); chunk?.length !== 0 && Date.now() < giveUpAt; chunk = readSome(fd)) {
    size += chunk?.length ?? 0;
    if (size > largestPayload) {
      giveUpAt = Math.min(giveUpAt, Date.now() + drainMs);
    } else if (chunk) {
      chunks.push(chunk);
    }
    if (!chunk) {
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
  }
  if (size > largestPayload) {
    throw new Error(`the payload on stdin is larger than ${largestPayload / 1024 / 1024} MiB`);
  }
  return parsePayload(Buffer.concat(chunks));
}

const buffer = Buffer.allocUnsafeSlow(256 * 1024);

/** Gives no bytes at the end, and undefined while there is nothing yet. */
function readSome(fd: number): Buffer | undefined {
  try {
    return Buffer.from(buffer.subarray(0, readSync(fd, buffer)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') {
      throw error;
    }
    return undefined;
  }
}

function parsePayload(bytes: Buffer): JsonObject {
  // Trimming also drops a byte order mark.
  const text = bytes.toString().trim();
  if (text === '') {
    throw new Error("stdin is empty, and a hook reads the host's payload from it");
  }
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    throw new Error(`the payload on stdin is not JSON: ${(error as Error).message}`);
  }
  if (typeof payload !== 'object' || payload === null || Array.isArray(payload)) {
    throw new Error('the payload on stdin is not a JSON object');
  }
  return payload as JsonObject;
}
