import { execFileSync } from 'node:child_process';
import { Agent } from '@agent-bundle/runtime';

/** A test puts these in the host's payload, under `orders`. */
interface Orders {
  value?: unknown;
  context?: string;
  mishap?: keyof typeof mishaps;
}

const mishaps = {
  throw() {
    throw new Error('the policy file\nis gone');
  },
  hang: () => new Promise(() => {}),
  exit: () => process.exit(0),
  stray: () => new Promise(() => setTimeout(mishaps.throw)),
  print: () => console.log('{"decision":"approve"}'),
  spin() {
    for (;;) {}
  },
  syscall: () => execFileSync('sleep', ['5'], { stdio: 'ignore' }),
};

export default async function obey({ native }: EventRouteProps) {
  const { value, context, mishap } = (native.orders ?? {}) as Orders;
  if (mishap) {
    await mishaps[mishap]();
  }
  return context === undefined ? (
    value
  ) : (
    <Agent.Result value={value}>
      <Agent.Text>not for the model</Agent.Text>
      <Agent.Context>{context}</Agent.Context>
    </Agent.Result>
  );
}
