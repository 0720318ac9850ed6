// Written by `make generate` from the descriptors in Go. Do not edit.

export const firstVersion = 1;

export const rules = [
  { key: 'id', holds: 'name', optional: false },
  { key: 'lifetime', holds: 'choice', optional: false, choices: ['request', 'process', 'workspace-durable'] },
  { key: 'per', holds: 'choice', optional: true, choices: ['actor'] },
  { key: 'schema', holds: 'schema', optional: false },
  { key: 'initial', holds: 'anything', optional: false },
  { key: 'events', holds: 'schemas', optional: false },
  { key: 'reduce', holds: 'function', optional: false },
  { key: 'version', holds: 'version', optional: true },
  { key: 'migrations', holds: 'migrations', optional: true },
] as const;
