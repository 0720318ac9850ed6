// Finds the cheapest way through an automaton that reads a URI. It follows all ways at once and keeps one for
// each state, so its time is linear in the URI. A regular expression would backtrack.

/** Of two ways that cost the same, the one through the earlier edge wins, and reading comes before not reading. */
export type State<Label> = Edge<Label>[];

export interface Edge<Label> {
  readonly to: State<Label>;
  /** What it costs to read a character here: Infinity if it does not fit. Without this, the edge reads nothing. */
  readonly read?: (character: string) => number;
  /** The others are for an edge that reads nothing. */
  readonly cost?: number;
  readonly opens?: boolean;
  /** Gives this label to the text since the last edge that `opens`. */
  readonly closes?: Label;
}

export interface Way<Label> {
  readonly cost: number;
  readonly captures: { label: Label; text: string }[];
}

interface Thread<Label> {
  readonly cost: number;
  readonly opened: number;
  readonly last?: Capture<Label>;
}

interface Capture<Label> {
  readonly label: Label;
  readonly start: number;
  readonly end: number;
  readonly previous?: Capture<Label>;
}

/** In the order of preference. */
type Threads<Label> = Map<State<Label>, Thread<Label>>;

/** One character, whether it stands as it is or percent-encoded. */
export const characters = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[\da-f]{2}|./gisu;

export function cheapestWay<Label>(
  start: State<Label>,
  end: State<Label>,
  uri: string,
): Way<Label> | undefined {
  let threads: Threads<Label> = new Map();
  enter(threads, start, { cost: 0, opened: 0 }, 0);
  for (const { 0: character, index } of uri.matchAll(characters)) {
    threads = advance(threads, character, index + character.length);
    if (threads.size === 0) {
      return undefined;
    }
  }
  const thread = threads.get(end);
  const captures = [];
  for (let capture = thread?.last; capture; capture = capture.previous) {
    captures.push({ label: capture.label, text: uri.slice(capture.start, capture.end) });
  }
  return thread && { cost: thread.cost, captures: captures.reverse() };
}

function advance<Label>(threads: Threads<Label>, character: string, after: number): Threads<Label> {
  const next: Threads<Label> = new Map();
  for (const [state, thread] of threads) {
    for (const { read, to } of state) {
      if (read) {
        enter(next, to, { ...thread, cost: thread.cost + read(character) }, after);
      }
    }
  }
  return next;
}

function enter<Label>(threads: Threads<Label>, state: State<Label>, thread: Thread<Label>, at: number): void {
  if (thread.cost >= (threads.get(state)?.cost ?? Infinity)) {
    return;
  }
  // Delete first, so that the new thread goes to the end of the map's order, which is the order of
  // preference.
  threads.delete(state);
  threads.set(state, thread);
  for (const { read, to, cost = 0, opens, closes } of state) {
    if (!read) {
      const { opened, last: previous } = thread;
      const last = closes ? { label: closes, start: opened, end: at, previous } : previous;
      enter(threads, to, { cost: thread.cost + cost, opened: opens ? at : opened, last }, at);
    }
  }
}
