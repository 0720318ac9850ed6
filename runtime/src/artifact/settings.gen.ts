// Written by `make generate` from the descriptors in Go. Do not edit.

/** The keys of the root config that every route table carries. */
export interface Settings {
  /** `true` adds the hooks that keep the agent tree. */
  lineage?: boolean;
  /** `postgres` keeps state, notices and tasks in the database that `ROUTEC_STORE` names, so that a server can have replicas. */
  store?: 'postgres';
}
