// Tells which library made a schema, and has that library's own converter give its JSON Schema.
// The compiler's sandbox runs this file too, so that the two agree. It imports nothing.

export type IO = 'input' | 'output';

type Loose = Record<PropertyKey, unknown>;

/** The npm modules that conversion uses. Gazelle knows their packages as convention.ConverterPeers. */
export interface Modules {
  'zod/v4/core': {
    $ZodObject: new (definition: object) => object;
    toJSONSchema(schema: object, options: object): object;
  };
  'zod/v3': { object(shape: object): object };
  'zod-to-json-schema': { ignoreOverride: symbol; zodToJsonSchema(schema: object, options: object): object };
  '@valibot/to-json-schema': { toJsonSchema(schema: object, options: object): object };
}

export interface Library {
  readonly needs: readonly (keyof Modules)[];
  /** The schema is JSON Schema already, and routec validates against it. */
  readonly literal?: true;
  /** Makes one schema of a raw shape. */
  join?(shape: object, modules: Modules): object;
  convert(schema: object, io: IO, modules: Modules): unknown;
}

const target = 'draft-2020-12';

const literal: Library = { needs: [], literal: true, convert: (schema) => (schema as Loose).schema };

const emptyShape: Library = { needs: [], literal: true, convert: () => ({ type: 'object', properties: {} }) };

const typeBox: Library = { needs: [], literal: true, convert: renumbered };

export const zod: Library = {
  needs: ['zod/v4/core'],
  convert: (schema, io, modules) => modules['zod/v4/core'].toJSONSchema(schema, { io }),
};

const zodShape: Library = {
  ...zod,
  join: (shape, modules) => new modules['zod/v4/core'].$ZodObject({ type: 'object', shape: { ...shape } }),
};

const zod3: Library = {
  needs: ['zod-to-json-schema'],
  convert(schema, io, { 'zod-to-json-schema': converter }) {
    const override = (definition: { effect?: Loose }, _: unknown, seen?: { jsonSchema?: object }) => {
      // A transform's output has no known schema. The converter would wrongly describe its input.
      if (io === 'output' && definition.effect?.type === 'transform') {
        return {};
      }
      // A schema that is used twice is written twice, and only recursion gives a `$ref`.
      return seen?.jsonSchema ?? converter.ignoreOverride;
    };
    return converter.zodToJsonSchema(schema, { strictUnions: true, pipeStrategy: io, override });
  },
};

const zod3Shape: Library = {
  ...zod3,
  needs: [...zod3.needs, 'zod/v3'],
  join: (shape, modules) => modules['zod/v3'].object({ ...shape }),
};

const valibot: Library = {
  needs: ['@valibot/to-json-schema'],
  convert(schema, io, modules) {
    // Like a refinement of zod's, a check that JSON Schema cannot state is left to the validator.
    const overrideAction = (context: { valibotAction: Loose; jsonSchema: object; errors?: unknown }) => {
      const changesType = io === 'output' && context.valibotAction.type === 'transform';
      return context.errors && !changesType ? context.jsonSchema : undefined;
    };
    const options = { target, typeMode: io, overrideAction };
    return renumbered(modules['@valibot/to-json-schema'].toJsonSchema(schema, options));
  },
};

interface Standard {
  vendor: string;
  jsonSchema?: Record<IO, (options: object) => object>;
}

const standardOf = (schema: object) => (schema as { '~standard': Standard })['~standard'];

/** arktype refuses a `.narrow()` unless it is told to leave that to the validator. */
const arkOptions = { fallback: { predicate: ({ base }: Loose) => base } };

const standard: Library = {
  needs: [],
  convert(schema, io) {
    const { vendor, jsonSchema } = standardOf(schema);
    return renumbered(
      jsonSchema?.[io]({ target, libraryOptions: vendor === 'arktype' ? arkOptions : undefined }),
    );
  },
};

/** An object or, as in arktype, a function. */
function hasMembers(value: unknown): value is Loose {
  return Object(value) === value;
}

function isZod3(value: object): boolean {
  return !('_zod' in value) && '_def' in value && 'safeParseAsync' in value;
}

/** Undefined for what is no schema, or cannot give JSON Schema. */
export function libraryOf(value: unknown): Library | undefined {
  if (!hasMembers(value)) {
    return undefined;
  }
  if (value['~routec'] === 'json-schema') {
    return literal;
  }
  if ('_zod' in value) {
    return zod;
  }
  if (isZod3(value)) {
    return zod3;
  }
  if (Symbol.for('TypeBox.Kind') in value || '~kind' in value) {
    return typeBox;
  }
  if (!('~standard' in value)) {
    return libraryOfShape(value);
  }
  const { vendor, jsonSchema } = standardOf(value);
  return vendor === 'valibot' && !jsonSchema ? valibot : jsonSchema && standard;
}

function libraryOfShape(shape: object): Library | undefined {
  const fields = Object.values(shape);
  if (![Object.prototype, null].includes(Object.getPrototypeOf(shape)) || !fields.every(hasMembers)) {
    return undefined;
  }
  if (fields.length === 0) {
    return emptyShape;
  }
  if (fields.every((field) => '_zod' in field)) {
    return zodShape;
  }
  return fields.every(isZod3) ? zod3Shape : undefined;
}

/** A definition's name from a counter: valibot's `0`, arktype's `intersection216`. TypeBox's `$id` is `T0`. */
const counted = /^[a-z]*\d+$/;

/**
 * Numbers generated names from 0. A library counts through the whole process, so its own numbers depend on
 * which other schemas were made first.
 */
function renumbered(schema: object | undefined): unknown {
  const definitions: Loose = (schema as { $defs?: Loose }).$defs ?? {};
  const isCounted = (name: string) => counted.test(name) && !(definitions[name] as Loose | undefined)?.$id;
  const names = new Map<string, string>();
  const rename = (name: string) => {
    names.set(name, names.get(name) ?? `T${names.size}`);
    return names.get(name) as string;
  };
  const copy = (part: unknown) =>
    JSON.parse(JSON.stringify(part), (key, value) => {
      if ((key !== '$ref' && key !== '$id') || typeof value !== 'string') {
        return value;
      }
      const name = value.replace(/^#\/\$defs\//, '');
      if (name !== value) {
        return isCounted(name) ? `#/$defs/${rename(name)}` : value;
      }
      return /^T\d+$/.test(name) && !(name in definitions) ? rename(name) : value;
    });
  const root = copy({ ...schema, $defs: undefined });
  const defined = Object.keys(definitions);
  if (defined.length > 0) {
    root.$defs = {};
    for (const name of defined.filter((one) => !isCounted(one))) {
      root.$defs[name] = copy(definitions[name]);
    }
    // In the order of first mention. The map grows as the definitions are copied.
    for (const [name, renamed] of names) {
      root.$defs[renamed] = name in definitions ? copy(definitions[name]) : undefined;
    }
  }
  return root;
}
