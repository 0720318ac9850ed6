// Node as the platform of the portable layers.

import { createHash, randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { isAbsolute, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import type { Platform } from '../platform/platform.ts';
import { launcher } from './launcher.ts';
import { adviceFor } from './missing.ts';
import { mapStack } from './stack.ts';
import { worktreeOf } from './workspace.ts';

export const nodePlatform: Platform = {
  describe: (value) => [mapStack(inspect(value)), adviceFor(value)].filter(Boolean).join('\n'),
  adviceFor,
  summarize: (value) => inspect(value, { depth: 0, breakLength: Infinity }),
  warn: (line) => void process.stderr.write(`${line}\n`),
  onFault: launcher.onFault,
  variable: (name) => process.env[name],
  soon: (work) => process.nextTick(work),
  turn: () => new Promise((resolve) => setImmediate(resolve)),
  allowListeners: (signal) => setMaxListeners(0, signal),
  byteLength: (text) => Buffer.byteLength(text),
  encode: (bytes, encoding) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString(encoding),
  // The global `crypto` would load Web Crypto, which takes milliseconds.
  sha256: (text) => createHash('sha256').update(text).digest(),
  randomUUID,
  separator: sep,
  isAbsolute,
  pathOf: fileURLToPath,
  worktreeOf,
};
