// Which of the compiled capabilities are mounted now, and how the host sees them.

import type { AgentComponentContract } from 'agent-bundle/app';
import { type Binding, type Bindings, checkBindings } from './bindings.ts';
import { prove, type View } from './contract.ts';

/** One use of a contract, from mounting to unmounting. */
export interface Mount {
  /** Replaces its bindings, and tells the host if the list of tools has changed. */
  update(bindings: Bindings): void;
  unmount(): void;
}

export interface Mounted {
  readonly view: View;
  /** The latest binding. */
  binding(): Binding;
  /** Aborts when the component unmounts. */
  readonly signal: AbortSignal;
  /** Resolves once the page shows what an action did. */
  settled(): Promise<void>;
}

export class Registry {
  readonly #compiled: readonly View[];
  readonly #onChange: () => void;
  readonly #mounted = new Map<string, Mounted>();
  readonly #mounts = new Map<string, Mount>();
  #announced = '';

  constructor(compiled: readonly View[], onChange: () => void) {
    this.#compiled = compiled;
    this.#onChange = onChange;
  }

  mount(contract: AgentComponentContract, first: Bindings, settled: Mounted['settled']): Mount {
    const { type } = contract;
    const views = prove(this.#compiled, contract);
    checkBindings(type, views, first);
    if (this.#mounts.has(type)) {
      throw new Error(
        `${type} is already mounted, and a call could not tell the two apart. Give each its own contract.`,
      );
    }
    let bindings = first;
    const life = new AbortController();
    const mount: Mount = {
      update: (next) => {
        checkBindings(type, views, next);
        bindings = next;
        this.announce();
      },
      unmount: () => {
        if (!life.signal.aborted) {
          this.#withdraw(type, views);
          life.abort();
        }
      },
    };
    this.#mounts.set(type, mount);
    for (const view of views) {
      const binding = () => bindings[view.group]?.[view.name] as Binding;
      this.#mounted.set(view.tool, { view, binding, signal: life.signal, settled });
    }
    this.announce();
    return mount;
  }

  #withdraw(type: string, views: readonly View[]): void {
    this.#mounts.delete(type);
    for (const view of views) {
      this.#mounted.delete(view.tool);
    }
    this.announce();
  }

  clear(): void {
    for (const mount of this.#mounts.values()) {
      mount.unmount();
    }
  }

  declares(tool: string): boolean {
    return this.#compiled.some((view) => view.tool === tool);
  }

  find(tool: string): Mounted | undefined {
    return this.#mounted.get(tool);
  }

  tools() {
    return this.#available().map(toolOf);
  }

  /**
   * Tells the host if the list of tools has changed. It waits a microtask, so that an unmount and a remount
   * cancel out.
   */
  announce(): void {
    queueMicrotask(() => {
      const names = this.#available().map(({ tool }) => tool);
      if (names.join() !== this.#announced) {
        this.#announced = names.join();
        this.#onChange();
      }
    });
  }

  #available(): View[] {
    return this.#compiled.filter((view) => {
      const binding = this.#mounted.get(view.tool)?.binding();
      try {
        return binding && isAvailable(binding);
      } catch (error) {
        console.error(`${view.id} is hidden, because its \`when\` failed:`, error);
        return false;
      }
    });
  }
}

export function isAvailable(binding: Binding): boolean {
  const verdict: unknown = binding.when === undefined || binding.when();
  if (verdict instanceof Promise) {
    throw new Error('`when` must answer at once. Use `precondition` for a check that waits.');
  }
  return Boolean(verdict);
}

/** An observation takes no arguments. */
export function inputSchemaOf({ group, schema }: View) {
  const declared = group === 'actions' ? schema : { properties: {}, additionalProperties: false };
  return { type: 'object' as const, ...declared };
}

function toolOf(view: View) {
  const { id, hash, config, tool, group, schema } = view;
  const { description, effect, ...rest } = config;
  return {
    name: tool,
    description,
    inputSchema: inputSchemaOf(view),
    // Hosts take only an object as structured content.
    ...(group === 'observations' && schema.type === 'object' && { outputSchema: schema }),
    annotations: {
      readOnlyHint: effect === 'read' || effect === 'server-query',
      destructiveHint: effect === 'destructive',
      openWorldHint: effect === 'external-side-effect' || effect === 'destructive',
    },
    _meta: { 'routec/view': { id, hash, effect, ...rest } },
  };
}
