// Reads the host's payload from stdin.

import type { JsonObject } from '../artifact/entry.ts';

/** A payload can hold a whole file that the agent writes, or a tool's whole output. */
const largestPayloadMiB = 16;

export function readPayload(stdin: NodeJS.ReadableStream): Promise<JsonObject> {
  return new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > largestPayloadMiB * 1024 * 1024) {
        reject(new Error(`the payload on stdin is larger than ${largestPayloadMiB} MiB`));
      } else {
        chunks.push(chunk);
      }
    });
    stdin.on('error', reject);
    stdin.on('end', () => resolve(Buffer.concat(chunks)));
  }).then(parsePayload);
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
