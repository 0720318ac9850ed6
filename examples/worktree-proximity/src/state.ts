import { defineState } from '@agent-bundle/runtime/state';
import { z } from 'zod';

/** Who works where. */
const worker = z.object({ agent: z.string(), session: z.string(), worktree: z.string() });

/** One agent's edit of one file, whose path is relative to its worktree. */
const intent = worker.extend({ path: z.string(), at: z.number() });

export type Intent = z.infer<typeof intent>;

/** An agent that crashes releases nothing, so an intent lapses. */
export const intentLastsMs = 4 * 60 * 60 * 1000;

export default defineState({
  id: 'intents',
  lifetime: 'workspace-durable',
  schema: z.object({ intents: z.array(intent) }),
  initial: { intents: [] },
  events: {
    // The time is a default, so that a host's second delivery has the same payload and is a replay.
    touched: worker.extend({ paths: z.array(z.string()), at: z.number().default(() => Date.now()) }),
    agentStopped: z.object({ agent: z.string() }),
    sessionEnded: z.object({ session: z.string() }),
  },
  reduce({ intents }, event) {
    switch (event.name) {
      case 'touched': {
        const { paths, ...touch } = event.payload;
        const isRenewed = ({ agent, path }: Intent) => agent === touch.agent && paths.includes(path);
        const kept = intents.filter((old) => !isRenewed(old) && old.at > touch.at - intentLastsMs);
        return { intents: [...kept, ...paths.map((path) => ({ ...touch, path }))] };
      }
      case 'agentStopped':
        return { intents: intents.filter(({ agent }) => agent !== event.payload.agent) };
      case 'sessionEnded':
        return { intents: intents.filter(({ session }) => session !== event.payload.session) };
    }
  },
});
