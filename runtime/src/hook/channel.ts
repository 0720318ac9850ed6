// Takes the host's end of stdout away from descriptor 1, so that nothing a route does can spoil a decision:
// not a worker thread, a native addon or a child either.

import { spawn } from 'node:child_process';
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import type { Channel } from './reply.ts';

/** Gives the answer's new place. Descriptor 1 is then /dev/null. Call it before any other thread starts. */
export function detachStdout(): Channel | undefined {
  const channel = process.platform === 'win32' ? undefined : (reopened() ?? relayed());
  if (channel) {
    closeSync(1);
    // This becomes descriptor 1, because a new descriptor gets the lowest free number.
    openSync('/dev/null', 'w');
  }
  return channel;
}

function reopened(): Channel | undefined {
  try {
    const flags = constants.O_WRONLY | constants.O_NONBLOCK;
    // A file that is opened again has an offset of its own, and its other writers would overwrite the answer.
    return fstatSync(1).isFile() ? undefined : { descriptor: openSync('/dev/fd/1', flags), relayed: false };
  } catch {
    return undefined;
  }
}

/**
 * Claude Code gives a hook a socket as stdout, and Linux cannot reopen a socket. So a small child inherits
 * it, and passes on the one line that the hook writes to the child.
 */
function relayed(): Channel | undefined {
  const env = { PATH: `/usr/bin:/bin:${process.env.PATH}` };
  const relay = spawn('head', ['-n', '1'], { stdio: ['pipe', 1, 'ignore'], env });
  relay.on('error', () => {}).unref();
  if (relay.pid === undefined) {
    return undefined;
  }
  // An exit handler and the watchdog's thread must write without the event loop.
  const { _handle: socket } = relay.stdin as unknown as { _handle: { fd: number } };
  return { descriptor: socket.fd, relayed: true };
}
