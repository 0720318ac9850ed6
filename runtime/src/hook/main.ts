// The start of a hook. What this file imports statically is the thin client of the shared runtime.
// The request path and the route load only when the route runs in this process.

import type { EventName } from 'agent-bundle';
import { type Artifact, openArtifact } from '../artifact/artifact.ts';
import { cacheCompiledCode } from '../artifact/compile-cache.ts';
import type { Entry } from '../artifact/entry.ts';
import { deliver } from '../shared/deliver.ts';
import { type Answer, neutralAnswer } from './answer.ts';
import { drainMs, readPayload } from './payload.ts';
import { openReply, type Reply, refuseBlindly } from './reply.ts';
import { type Hook, hookOf, policyFor } from './table.ts';

export function start(entry: Entry): void {
  const event = entry.name.replace('hooks/', '').replace('-', '/') as EventName;
  let artifact: Artifact;
  let hook: Hook;
  let reply: Reply;
  try {
    artifact = openArtifact(entry);
    hook = hookOf(artifact.table, event);
    reply = openReply(event, hook);
  } catch (error) {
    const refuse = () => refuseBlindly(entry, event, error);
    setTimeout(refuse, drainMs);
    readPayload().then(refuse, refuse);
    return;
  }
  answer(artifact, event, hook, reply).then(reply.finish, reply.fail);
}

async function answer(artifact: Artifact, event: EventName, hook: Hook, reply: Reply): Promise<Answer> {
  const delivery = { event, native: await readPayload() };
  const policy = policyFor(hook, delivery.native);
  const { taken, answer } = await deliver(artifact, delivery, policy?.runtime);
  const unobserved = artifact.table.lineage && !taken;
  if (answer || !(policy || unobserved)) {
    return answer ?? neutralAnswer(hook);
  }
  cacheCompiledCode();
  const { observe, runAlone } = await import('./standalone.ts');
  if (unobserved) {
    await observe(artifact, delivery, 'standalone');
  }
  return policy ? runAlone(artifact, delivery, policy, reply) : neutralAnswer(hook);
}
