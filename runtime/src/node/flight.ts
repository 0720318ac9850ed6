// The one React Flight render. This is the only file of the runtime that imports React, and an entry names
// it only when some route has JSX. The Flight bytes go straight into the Flight client and no further.

import { EventEmitter } from 'node:events';
import type { AgentDocument } from '@agent-bundle/runtime';
import { createFromNodeStream } from 'react-server-dom-parcel/client.node';
import { renderToPipeableStream } from 'react-server-dom-parcel/server.node';
import type { RenderOptions } from '../artifact/entry.ts';
import { decode } from '../document/decode.ts';
import { documentLimits, tooLarge } from '../document/limits.ts';

/** The little of a stream that Flight's two ends use. A real PassThrough would add turns of the event loop. */
class Wire extends EventEmitter {
  bytes = 0;
  ended = false;
  isRead = false;

  write(chunk: Uint8Array | string): boolean {
    const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    this.bytes += bytes.length;
    if (this.bytes > documentLimits.bytes) {
      this.destroy(tooLarge('bytes'));
      return false;
    }
    this.emit('data', bytes);
    return true;
  }

  end(): void {
    this.ended = true;
    // The client makes an Error at the end, for the parts that are missing. A finished walk misses none.
    process.nextTick(() => this.isRead || this.emit('end'));
  }

  destroy(error: unknown): void {
    this.emit('failed', error);
  }
}

/** Renders JSX into a document. It rejects with what a component threw, or with the reason why it was stopped. */
export async function render(
  element: unknown,
  { lifetime, progress }: RenderOptions,
): Promise<AgentDocument> {
  lifetime.throwIfStopped();
  const wire = new Wire();
  // Flight hides errors from its client in production, so they are taken from the server's side.
  const flight = renderToPipeableStream(element, { onError: (error) => wire.destroy(error) });
  try {
    const walked = new Promise<AgentDocument>((resolve, reject) => {
      wire.on('failed', reject);
      decode(createFromNodeStream(wire), progress).then(resolve, reject);
      flight.pipe(wire);
    });
    return await lifetime.race(walked);
  } finally {
    wire.isRead = true;
    if (!wire.ended) {
      flight.abort('the render is over');
    }
  }
}
