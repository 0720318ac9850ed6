// The program inside the engine: it evaluates a route's schemas and gives their JSON Schemas.

import {
  type Modules as Converters,
  type IO,
  type Library,
  libraryOf,
  zod,
} from '../../../../runtime/src/schema/library.ts';
import { checksOf } from './checks.ts';
import { guard } from './guard.ts';
import { ask, askText } from './host.ts';
import { membersOf } from './members.ts';
import { Modules, standIn, wholeModules } from './modules.ts';
import { type Refusal, refusals, refuse, takeRefusal } from './refusal.ts';

interface Request {
  name: string;
  io: IO;
}

type Evaluation = { schema: string; literal?: true; made: object } | (Refusal & { path?: string[] });

type ZodCore = Converters['zod/v4/core'];

type Loose = Record<string, unknown>;

function isObject(value: unknown): value is Loose {
  return typeof value === 'object' && value !== null;
}

function describe(value: unknown): string {
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  return isObject(value) ? 'an object' : value == null ? String(value) : `a ${typeof value}`;
}

function notASchema(value: unknown): never {
  const isSchema = (item: unknown) => Object(item) === item && '~standard' in (item as object);
  if (isSchema(value)) {
    const { vendor } = (value as { '~standard': Loose })['~standard'];
    refuse('not-a-schema', `gives no JSON Schema: this release of ${vendor} has no \`~standard.jsonSchema\``);
  }
  if (describe(value) === 'an object' && Object.values(value as object).some(isSchema)) {
    refuse('raw-shape', 'is a plain object whose fields are not all from zod 4, or all from zod 3');
  }
  refuse('not-a-schema', `is ${describe(value)}, not a schema`);
}

/** Where the part that JSON Schema cannot express is. Older releases of zod do not tell. */
function unrepresentablePath(core: ZodCore, schema: object, io: IO): string[] {
  let found: unknown[] | undefined;
  const unrepresentable = ({ path }: { path: unknown[] }) => {
    found ??= path;
    return 'any';
  };
  try {
    core.toJSONSchema(schema, { io, unrepresentable });
  } catch {
    // The first error has been reported.
  }
  return (found ?? []).map(String);
}

/** How zod, valibot and arktype say that a schema has no JSON Schema. */
const unrepresentable =
  /(represented in|not supported in|converted to) JSON Schema|BigInt|^ToJsonSchemaError/i;

function convert(modules: Modules, value: unknown, io: IO): Evaluation {
  const library: Library = libraryOf(value) ?? notASchema(value);
  const loaded = library.needs.map((name) => [name, modules.read(ask('converter', 0, name))]);
  const converters: Converters = Object.fromEntries(loaded);
  const schema = library.join?.(value as object, converters) ?? (value as object);
  try {
    const json = library.convert(schema, io, converters);
    if (describe(json) !== 'an object') refuse('not-a-schema', `gives fromJsonSchema ${describe(json)}`);
    return { schema: JSON.stringify(json), literal: library.literal, made: schema };
  } catch (error) {
    if (!(error instanceof Error) || !unrepresentable.test(`${error.name}: ${error.message}`)) throw error;
    const path =
      library.convert === zod.convert ? unrepresentablePath(converters['zod/v4/core'], schema, io) : [];
    return { code: 'schema-unrepresentable', message: error.message.replace(/\s+/g, ' '), stack: '', path };
  }
}

function failure(error: unknown): Refusal {
  if (!(error instanceof Error)) {
    // The engine throws null when it has no memory left for an error.
    return {
      code: error === null ? 'schema-limit' : 'schema-threw',
      message: String(error ?? 'out of memory'),
      stack: '',
    };
  }
  const limit = error.name === 'InternalError' || /stack overflow|string too long/i.test(error.message);
  return {
    code: limit ? 'schema-limit' : 'schema-threw',
    message: limit ? error.message : `${error.name}: ${error.message}`,
    stack: error.stack ?? '',
  };
}

function attempt<Result>(step: () => Result): Result | Refusal {
  try {
    const result = step();
    return takeRefusal() ?? result;
  } catch (error) {
    return takeRefusal() ?? failure(error);
  }
}

/** As under Node, every schema exists before the first is converted. */
function evaluate(requests: string): string {
  const modules = new Modules();
  const wanted = JSON.parse(requests) as Request[];
  const read = wanted.map(({ name, io }) => attempt(() => ({ value: modules.export(0, name), io })));
  const converted = read.map((one) =>
    'code' in one ? one : attempt(() => convert(modules, one.value, one.io)),
  );
  askText('converted');
  return JSON.stringify(
    converted.map((one, i) => {
      if ('code' in one) return { ...one, members: membersOf(one, modules) };
      const { made, ...answer } = one;
      return { ...answer, checks: checksOf(made, answer, wanted[i] as Request, modules) };
    }),
  );
}

/** Whether a function that is not zod's, or a plain value, has been put on something of zod's. */
function isPatched(owner: unknown): boolean {
  if (Object(owner) !== owner) return false;
  return Object.values(Object.getOwnPropertyDescriptors(owner)).some(({ value, get, enumerable }) => {
    const code = get ?? value;
    return typeof code === 'function' ? code.fileName !== undefined && !isZod(code.fileName) : enumerable;
  });
}

const zodSettings = ['localeError', 'memoizer'];

/** The most entries that a registry may keep, in those releases of zod where it holds on to its schemas. */
const mostRegistered = 20_000;

/** The schemas of a package outlive the route, and so must what they have registered. */
function clearRegistry(registry: {
  clear(): void;
  _idmap: Map<string, unknown>;
  _map: { size?: number };
}): boolean {
  if ([...wholeModules.keys()].every(isZod)) registry.clear();
  registry._idmap.clear();
  return (registry._map.size ?? 0) < mostRegistered;
}

const isZod = (path: string) => path.startsWith('npm/zod@');

function isAltered(exports: Loose): boolean {
  const settings = (exports.config as (() => Loose) | undefined)?.() ?? {};
  return (
    Object.keys(settings).some((key) => !zodSettings.includes(key)) ||
    Object.entries(exports).some(
      ([name, value]) => /^[$_]?Zod/.test(name) && typeof value === 'function' && isPatched(value.prototype),
    )
  );
}

/** The globals that packages have added while they loaded, such as arktype's `$ark`. */
const packageGlobals = new Set<PropertyKey>([Symbol.toStringTag]);
let beforeLoading: PropertyKey[] = [];

function loaded(path: string, exports: Loose): void {
  wholeModules.set(path, exports);
  for (const name of Reflect.ownKeys(globalThis)) {
    if (!beforeLoading.includes(name)) packageGlobals.add(name);
  }
}

/** Forgets the route. It answers false if the route has altered zod, and the engine must go. */
function reset(audit: boolean): boolean {
  // New names come last, but for numbers, which come first. No built-in name can be deleted.
  const names = Reflect.ownKeys(globalThis);
  if (names[0] !== builtIn[0]) return false;
  for (const name of names.slice(builtIn.length).filter((key) => !packageGlobals.has(key))) {
    if (!String(name).startsWith('__zod_') && !Reflect.deleteProperty(globalThis, name)) return false;
  }
  for (const [path, exports] of wholeModules) {
    if (!isZod(path)) continue;
    if (exports.globalRegistry && !clearRegistry(exports.globalRegistry as never)) return false;
    if (audit && isAltered(exports)) return false;
  }
  return true;
}

Object.assign(globalThis, {
  __evaluate: evaluate,
  __reset: reset,
  __loading: () => {
    beforeLoading = Reflect.ownKeys(globalThis);
    return refusals();
  },
  __loaded: loaded,
  __refusals: refusals,
  __standIn: standIn,
});
guard();
const builtIn = Object.getOwnPropertyNames(globalThis);
