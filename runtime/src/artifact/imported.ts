// Imports for code that runs in every call. Node resolves each `import()` anew, even of a module that it has.

const modules = new WeakMap<object, Promise<unknown>>();

/** Calls a loader, such as the entry's `render`, until it has once succeeded. */
export function imported<Module>(load: () => Promise<Module>): Promise<Module> {
  let module = modules.get(load) as Promise<Module> | undefined;
  if (!module) {
    module = load();
    modules.set(load, module);
    module.catch(() => modules.delete(load));
  }
  return module;
}
