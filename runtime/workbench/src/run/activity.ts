// Which routes have a run in flight. A run goes on while another route is open, so the list marks it.

export type Activity = 'running' | 'asking';

const runs = new Map<object, { routeId: string; activity: Activity }>();
const listeners = new Set<() => void>();

/** `owner` is any object that stands for the run. With no activity, it has ended. */
export function setActivity(owner: object, routeId: string, activity?: Activity): void {
  if (activity) {
    runs.set(owner, { routeId, activity });
  } else {
    runs.delete(owner);
  }
  for (const listener of listeners) {
    listener();
  }
}

export function activityOf(routeId: string): Activity | undefined {
  return [...runs.values()].findLast((run) => run.routeId === routeId)?.activity;
}

export function onActivity(listener: () => void): void {
  listeners.add(listener);
}
