// Runs an event route in the hook's own process.

import type { Artifact } from '../artifact/artifact.ts';
import { claimStdout, mapStderr } from '../artifact/stdout.ts';
import type { Answer } from './answer.ts';
import type { Reply } from './reply.ts';
import { runEvent } from './run.ts';
import { type Delivery, hookOf } from './table.ts';
import { startWatchdog } from './watchdog.ts';

export async function runAlone(artifact: Artifact, delivery: Delivery, reply: Reply): Promise<Answer> {
  if (hookOf(artifact.table, delivery.event).route?.onError === 'deny') {
    startWatchdog(reply);
  }
  claimStdout();
  mapStderr();
  const answer = await runEvent(artifact, delivery);
  // Sent before the clean-up, which may hang or fail.
  reply.send(answer);
  await artifact.close();
  return answer;
}
