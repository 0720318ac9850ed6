/** Makes a value once for each key, so that it is still there when the user comes back to a route. */
export function kept<Value, Rest extends unknown[]>(
  make: (key: string, ...rest: Rest) => Value,
): (key: string, ...rest: Rest) => Value {
  const values = new Map<string, Value>();
  return (key, ...rest) => {
    const value = values.get(key) ?? make(key, ...rest);
    values.set(key, value);
    return value;
  };
}
