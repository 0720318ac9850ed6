export interface Store<Value> {
  get(): Value;
  set(value: Value): void;
  /** Gives the function that unsubscribes. */
  subscribe(listener: (value: Value) => void): () => void;
}

/** A value that can be watched. It keeps what the host sent before the App was listening. */
export function createStore<Value>(initial: Value): Store<Value> {
  let current = initial;
  const changes = new EventTarget();
  return {
    get: () => current,
    set(value) {
      current = value;
      changes.dispatchEvent(new Event('change'));
    },
    subscribe(listener) {
      const notify = () => listener(current);
      changes.addEventListener('change', notify);
      return () => changes.removeEventListener('change', notify);
    },
  };
}
