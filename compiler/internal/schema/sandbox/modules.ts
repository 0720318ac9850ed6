// Runs the project's modules one declaration at a time. Each module's top-level names live in a
// scope whose reads evaluate the declaration on demand, so what no schema reads never runs.

import { Deferred } from './deferred.ts';
import { absent } from './guard.ts';
import { ask, askText } from './host.ts';
import { holdRefusal, type Refusal, raise, refuse } from './refusal.ts';

/** What a name stands for. The compiler's side of this is target in session.go. */
type Target =
  | { kind: 'global' }
  | { kind: 'binding'; module: number; name: string; units: number[]; hoisted?: boolean }
  | { kind: 'namespace'; module: number }
  | { kind: 'commonjs'; module: number; name: string; node?: boolean }
  | { kind: 'whole' | 'supplied' | 'absent'; from: string; name: string }
  | { kind: 'failed' };

type Exports = Record<string, unknown>;

/** The packages' modules that this engine has run whole, by path. They outlive a route. */
export const wholeModules = new Map<string, Exports>();

const identity = (value: unknown) => value;
const helpers: Exports = Object.assign(Object.create(null), {
  fromJsonSchema: (schema: unknown) => ({ '~routec': 'json-schema', schema }),
  defineConfig: identity,
  defineAgentComponentContract: identity,
  observationContract: identity,
  actionContract: identity,
});

// Called by another name, eval runs its code in the global scope.
const compile = Reflect.get(globalThis, 'eval');

function remembered<Key, Value>(known: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

/** One route's instances of the project's modules. */
export class Modules {
  #values = new Map<string, unknown>();
  #scopes = new Map<number, object>();
  #namespaces = new Map<number, object>();
  #required = new Map<number, { exports: Exports }>();
  #refused = new Map<number, Refusal | undefined>();
  #started = new Set<number>();
  #failures = new Map<number, unknown>();

  export(module: number, name: string): unknown {
    return this.read(ask('export', module, name));
  }

  read(target: Target): unknown {
    switch (target.kind) {
      case 'global':
        return undefined;
      case 'binding':
        return this.#binding(target);
      case 'namespace':
        return remembered(this.#namespaces, target.module, () => this.#namespace(target.module));
      case 'commonjs':
        return this.#commonJS(target);
      case 'whole':
        return pick(wholeModules.get(target.from), target.name);
      case 'supplied':
      case 'absent':
        return standIn(target.kind, target.from, target.name);
      case 'failed':
        return refuse('reported', 'an import failed');
    }
  }

  #binding({ module, name, units, hoisted }: Target & { kind: 'binding' }): unknown {
    const key = `${module} ${name}`;
    for (const unit of units) {
      if (this.#failures.has(unit)) throw this.#failures.get(unit);
      if (this.#started.has(unit)) {
        // While a name's first unit runs, its later ones must wait.
        if (this.#values.has(key)) continue;
        break;
      }
      this.#run(module, unit);
      if (!this.#values.has(key)) this.#values.set(key, undefined);
    }
    if (!hoisted && !this.#values.has(key))
      throw new ReferenceError(`${name} is used in its own declaration`);
    return this.#values.get(key);
  }

  #run(module: number, unit: number): void {
    this.#started.add(unit);
    try {
      const code = askText('unit', unit);
      if (code === '') refuse('reported', 'this failed before');
      compile(code)(remembered(this.#scopes, module, () => this.#scope(module)))();
    } catch (error) {
      this.#failures.set(unit, error);
      throw error;
    }
    askText('done', unit);
  }

  /** The value of an expression at the top level of a module. */
  evaluate(module: number, expression: string): unknown {
    const scope = remembered(this.#scopes, module, () => this.#scope(module));
    return compile(`(function (__scope) { with (__scope) return (${expression}); })`)(scope);
  }

  /** The module whose top-level names an object stands for. */
  moduleOf(scope: unknown): number | undefined {
    return [...this.#scopes].find(([, one]) => one === scope)?.[0];
  }

  #scope(module: number): object {
    const targets = new Map<string, Target>();
    const lookup = (name: string) => remembered(targets, name, () => ask<Target>('lookup', module, name));
    return new Proxy(Object.create(null), {
      has: (_, name: string) => lookup(name).kind !== 'global',
      get: (_, name) => (typeof name === 'string' ? this.read(lookup(name)) : undefined),
      set: (_, name: string, value) => {
        const target = lookup(name);
        if (target.kind !== 'binding') return false;
        // Only its own declaration may assign a name before it has been evaluated.
        if (!this.#started.has(target.units[0] ?? -1)) this.#binding(target);
        this.#values.set(`${module} ${name}`, value);
        return true;
      },
    });
  }

  /** The names are listed only on demand: a route mostly wants one of a barrel's thousands. */
  #namespace(module: number): object {
    let listed: Set<string | symbol> | undefined;
    const names = () => (listed ??= new Set(ask<string[]>('names', module)));
    const read = (name: string | symbol) =>
      typeof name === 'string' ? this.export(module, name) : undefined;
    return new Proxy(Object.create(null), {
      get: (_, name) => read(name),
      has: (_, name) => names().has(name),
      ownKeys: () => [...names()],
      getOwnPropertyDescriptor: (_, name) =>
        names().has(name) ? { enumerable: true, configurable: true, get: () => read(name) } : undefined,
    });
  }

  /** A CommonJS module has no exports to pick from until it has run. */
  #commonJS({ module, name, node }: Target & { kind: 'commonjs' }): unknown {
    let instance = this.#required.get(module);
    if (!instance) {
      instance = { exports: {} };
      this.#required.set(module, instance);
      const require = (specifier: string) => this.read(ask('require', module, specifier));
      const body = compile(askText('commonjs', module))(new Deferred());
      this.#refused.set(
        module,
        holdRefusal(body.bind(instance.exports, instance, instance.exports, require)),
      );
    }
    const refusal = this.#refused.get(module);
    if (refusal) raise(refusal);
    const { exports } = instance;
    return name === 'default' && (node || !exports?.__esModule) ? exports : pick(exports, name);
  }
}

function pick(namespace: unknown, name: string): unknown {
  return name === '*' ? namespace : (namespace as Exports)[name];
}

/** An export of a module that routec or Node provides. */
export function standIn(kind: 'supplied' | 'absent', from: string, name: string): unknown {
  return pick(kind === 'supplied' ? supplied(from) : absent(from, /^(node:)?process$/.test(from)), name);
}

function supplied(specifier: string): object {
  return new Proxy(Object.create(null), {
    get: (_, name) =>
      typeof name === 'string' ? (helpers[name] ?? absent(`${name} of ${specifier}`)) : undefined,
  });
}
