// Keeps zod from collecting an issue for every member of a large value, which takes gigabytes.
//
// zod has no setting for this: its `abortEarly` is recent, and passes over records and failed checks.
// So a schema that meets a large value has its parts wrapped, and a collection that has failed already
// skips its remaining members. The verdict is the same, and a valid value is parsed once, as ever.

import { patience } from './issues.ts';
import { weighsMore } from './size.ts';

interface Payload {
  value: unknown;
  issues: object[];
}

interface Check {
  _zod: { def: { check: string }; check(payload: Payload): unknown };
}

interface Internals {
  def: { type: string; shape?: object; catchall?: unknown; checks?: Check[] };
  innerType?: unknown;
  run(payload: Payload, context: object): unknown;
}

/** A collection while it runs its members. */
interface Collection {
  payload: Payload;
  context: object;
  cut: boolean;
}

/** A value with fewer members and characters than this cannot cost enough to matter. */
const large = 10_000;

const lengthChecks = ['max_length', 'length_equals'];

const wrapped = new WeakSet<Internals>();
/** The checks of large values that are under way. With none, a wrapped schema acts as it did before. */
let underWay = 0;
let patienceLeft = 0;
let parent: Collection | undefined;

export function checkBounded<Result>(
  schema: unknown,
  value: unknown,
  check: (value: unknown) => Result | Promise<Result>,
): Result | Promise<Result> {
  if (!weighsMore(value, large, lengthOf)) {
    return check(value);
  }
  wrap(schema);
  patienceLeft = patience;
  underWay++;
  let result: Result | Promise<Result> | undefined;
  try {
    result = check(value);
    return result instanceof Promise ? result.finally(() => underWay--) : result;
  } finally {
    if (!(result instanceof Promise)) {
      underWay--;
    }
  }
}

function lengthOf(part: unknown): number {
  return typeof part === 'string' ? part.length + 1 : 1;
}

function wrap(schema: unknown): void {
  const internals = (schema as { _zod?: Internals } | undefined)?._zod;
  if (!internals?.run || wrapped.has(internals)) {
    return;
  }
  wrapped.add(internals);
  const { run, def } = internals;
  const keyed = def.type === 'record' || def.catchall !== undefined;
  const collects = keyed || def.type === 'array' || def.type === 'tuple';
  let entered = false;
  internals.run = (payload, context) => {
    if (underWay === 0) {
      return run(payload, context);
    }
    if ((parent?.context === context && givesUp(parent)) || isTooLong(def, payload)) {
      return payload;
    }
    // Wrap the parts on first use, because a lazy schema can make new parts without end.
    if (!entered) {
      entered = true;
      partsOf(internals).forEach(wrap);
    }
    const outer = parent;
    const input = payload.value;
    parent = collects ? { payload, context, cut: false } : undefined;
    try {
      return run(payload, context);
    } finally {
      parent = outer;
      if (keyed && payload.value !== input) {
        compact(payload.value);
      }
    }
  };
}

/**
 * Saves memory. For zod's copy of `{"404": 1}`, V8 keeps a slot for each number below 404. Setting a huge
 * index makes V8 use a hash table instead.
 */
function compact(copy: unknown): void {
  const farIndex = 2 ** 31;
  // Keys that are numbers come first.
  if (copy instanceof Object && /^\d+$/.test(Object.keys(copy)[0] ?? '') && !(farIndex in copy)) {
    Reflect.set(copy, farIndex, 0);
    Reflect.deleteProperty(copy, farIndex);
  }
}

function partsOf({ def, innerType }: Internals): unknown[] {
  // By descriptor, since reading a default would call the route's function for it.
  const fields = Object.values(Object.getOwnPropertyDescriptors(def)).flatMap(({ value }) => value);
  return [innerType, ...fields, ...Object.values(def.shape ?? {})];
}

/** zod goes on to a text's patterns when it is past its `.max()`, and those may take quadratic time. */
function isTooLong({ type, checks = [] }: Internals['def'], { value, issues }: Payload): boolean {
  if (type !== 'string' || typeof value !== 'string' || value.length < large) {
    return false;
  }
  if (!checks.some(({ _zod }) => lengthChecks.includes(_zod.def.check))) {
    return false;
  }
  const trial: Payload = { value, issues: [] };
  for (const { _zod } of checks) {
    // An overwrite, such as `.trim()`, may make it short enough.
    if (_zod.def.check === 'overwrite' || lengthChecks.includes(_zod.def.check)) {
      _zod.check(trial);
    }
  }
  issues.push(...trial.issues.map((issue) => ({ ...issue, continue: false })));
  return trial.issues.length > 0;
}

function givesUp(collection: Collection): boolean {
  const { issues, value } = collection.payload;
  if (!collection.cut && issues.length > 0 && patienceLeft-- <= 0) {
    collection.cut = true;
    // `continue: false` keeps the refinements around it from seeing members that nothing has parsed.
    issues.push({ code: 'custom', message: 'the rest was not checked', input: value, continue: false });
  }
  return collection.cut;
}
