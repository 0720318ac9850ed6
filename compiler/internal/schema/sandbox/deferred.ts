// Defers the statements of a CommonJS module, so that one which needs Node fails only a schema that reads its
// value. commonjs.go says which statements come here.

import { holdRefusal, type Refusal, raise } from './refusal.ts';

/** The deferred statements of one instance of a module. */
export class Deferred {
  /** The variables that they declare. */
  readonly names: object = Object.create(null);

  /** Runs a statement. If it needs Node, this returns the refusal and does not fail the schema. */
  attempt(statement: () => void): Refusal | undefined {
    return holdRefusal(statement);
  }

  /** A lazy declaration runs when one of its names is first read. */
  declare(names: string[], lazy: boolean, declaration: () => unknown[]): void {
    let values: unknown[] | undefined;
    const run = () => (values ??= declaration());
    const refusal = lazy ? undefined : this.attempt(run);
    names.forEach((name, i) => {
      Object.defineProperty(this.names, name, {
        get: () => (refusal ? raise(refusal) : run()[i]),
        set: (value) => Object.defineProperty(this.names, name, { value, writable: true }),
        configurable: true,
      });
    });
  }

  export(exports: object, name: string, assignment: () => void): void {
    const refusal = this.attempt(assignment);
    if (refusal) {
      Object.defineProperty(exports, name, {
        get: () => raise(refusal),
        enumerable: true,
        configurable: true,
      });
    }
  }
}
