// One interface over the schemas of every library.

import { checkBounded } from './bounded.ts';
import { type ForeignIssue, type Issue, plainIssues } from './issues.ts';
import { type IO, libraryOf, type Modules } from './library.ts';
import { isLiteralSchema } from './literal.ts';
import { weighsMore } from './size.ts';
import { validate } from './validate.ts';

export type Checked = { value: unknown; issues?: undefined } | { issues: readonly Issue[] };

export interface Schema {
  /** The schema as the contract records it. */
  readonly json: Record<string, unknown>;
  /** Gives the value with defaults and transforms applied, or what is wrong with it. */
  check(value: unknown): Checked | Promise<Checked>;
}

export type LoadZod = () => Promise<object>;

/** The loaders of the npm modules that an entry's schemas are converted with. */
export interface Converters {
  /** Present when some route has a zod 4 schema. */
  zod?: LoadZod;
  converters?: Record<string, () => Promise<object>>;
}

type Outcome = { value: unknown; issues?: undefined } | { issues: readonly ForeignIssue[] };

interface StandardSchema {
  '~standard': { validate(value: unknown): Outcome | Promise<Outcome> };
}

/** zod 3 is a Standard Schema only from 3.24. */
interface Zod3Schema {
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: ForeignIssue[] } }>;
}

const unseen = 'it exports a schema that the compiler did not see';

/** Reads a module's `inputSchema` or `resultSchema` export, if it has one. */
export async function readSchema(entry: Converters, declared: unknown, io: IO): Promise<Schema | undefined> {
  if (declared === undefined) {
    return undefined;
  }
  if (isLiteralSchema(declared)) {
    return { json: declared.schema, check: checkerOf(declared) };
  }
  const library = libraryOf(declared);
  if (!library) {
    throw new Error(unseen);
  }
  const modules = await loadModules(entry, library.needs);
  const schema = library.join?.(declared as object, modules) ?? (declared as object);
  // Through JSON, as the compiler's copy went: a default may be a Date, or hold undefined.
  const json = JSON.parse(JSON.stringify(library.convert(schema, io, modules)));
  if (library.literal) {
    return { json, check: literalChecker(json) };
  }
  const check = checkerOf(schema);
  return { json, check: io === 'input' ? unlessCrowded(check) : check };
}

async function loadModules(entry: Converters, names: readonly (keyof Modules)[]): Promise<Modules> {
  const modules = {} as Modules;
  for (const name of names) {
    const load = name === 'zod/v4/core' ? entry.zod : entry.converters?.[name];
    if (!load) {
      throw new Error(unseen);
    }
    Reflect.set(modules, name, await load());
  }
  return modules;
}

/** zod copies every object, even a valid one. An HTTP body has no room for this many. */
const mostObjects = 1_500_000;

function unlessCrowded(check: Schema['check']): Schema['check'] {
  return (value) =>
    weighsMore(value, mostObjects, (part) => (typeof part === 'object' && part !== null ? 1 : 0))
      ? { issues: [{ message: `more than ${mostObjects} objects and arrays` }] }
      : check(value);
}

/** The validating function of any Standard Schema, or of one from zod 3 or `fromJsonSchema`. */
export function checkerOf(declared: unknown): Schema['check'] {
  if (isLiteralSchema(declared)) {
    return literalChecker(declared.schema);
  }
  if (!('~standard' in (declared as object))) {
    return async (value) => {
      const { data, error } = await (declared as Zod3Schema).safeParseAsync(value);
      return error ? { issues: plainIssues(error.issues) } : { value: data };
    };
  }
  const standard = (declared as StandardSchema)['~standard'];
  const plain = (outcome: Outcome) => (outcome.issues ? { issues: plainIssues(outcome.issues) } : outcome);
  return (value) => {
    const outcome = checkBounded(declared, value, (given) => standard.validate(given));
    return outcome instanceof Promise ? outcome.then(plain) : plain(outcome);
  };
}

function literalChecker(schema: object): Schema['check'] {
  return (value) => {
    const issues = validate(schema, value);
    return issues.length > 0 ? { issues } : { value };
  };
}
