// A hook's side of the shared runtime. An event is first offered, and runs only on a second message. So a
// hook that gives up on the offer can run the route itself, and one that has said "run" never does.

import { addressOf, type Installed } from '../node/socket/address.ts';
import { type Connection, connect, patienceMs } from '../node/socket/client.ts';
import type { Answer } from './answer.ts';
import type { Delivery, Policy } from './table.ts';

/** A route that cannot run alone waits this long for a server that is starting or taking over. */
const arrivalMs = 600;
const retryMs = 30;

export interface Delivered {
  /** A live runtime has the event. */
  taken: boolean;
  /** The runtime's answer, if it ran the route. */
  answer?: Answer;
}

/** `runtime` is undefined when no route runs at all. It rejects when the runtime fails in mid-run. */
export async function deliver(
  installed: Installed,
  delivery: Delivery,
  runtime: Policy['runtime'] = 'standalone',
): Promise<Delivered> {
  const { lineage, sharedServer } = installed.table;
  const wanted = sharedServer && (lineage || runtime !== 'standalone');
  const connection = wanted ? await offer(installed, delivery, runtime === 'shared') : undefined;
  if (connection && runtime !== 'standalone') {
    return { taken: true, answer: (await connection.request({ type: 'run' })) as Answer };
  }
  connection?.close();
  return { taken: connection !== undefined };
}

/** Gives a connection to a runtime that has taken the event. With `insist`, it waits for a busy one. */
async function offer(
  installed: Installed,
  delivery: Delivery,
  insist: boolean,
): Promise<Connection | undefined> {
  const address = addressOf(installed);
  for (let waited = 0; waited <= arrivalMs; waited += retryMs) {
    const connection = await connect(address);
    try {
      if (connection) {
        await connection.request({ type: 'offer', ...delivery }, insist ? undefined : patienceMs);
        return connection;
      }
    } catch {
      // The runtime is busy, stopping or of another build. In each case it has not run the route, and never
      // will.
      connection?.close();
    }
    if (!insist) {
      break;
    }
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
  return undefined;
}
