// The tables of state, notices and replicas. This is a stored format: a change needs a new step.

import type { Tables } from './tables.ts';

/** JSON is kept as text: jsonb would reorder its keys, and refuses \u0000. */
export const storeTables: Tables = {
  name: 'store',
  steps: (schema) => [
    `CREATE TABLE ${schema}.heads (
      workspace text, id text, version bigint NOT NULL, revision bigint NOT NULL, json text NOT NULL,
      PRIMARY KEY (workspace, id)
    );
    CREATE TABLE ${schema}.journal (
      workspace text, id text, revision bigint, key text NOT NULL, digest text NOT NULL,
      PRIMARY KEY (workspace, id, revision), UNIQUE (workspace, id, key)
    );
    CREATE TABLE ${schema}.notices (
      workspace text, id text, position bigint GENERATED ALWAYS AS IDENTITY,
      record text NOT NULL, content text NOT NULL,
      PRIMARY KEY (workspace, id)
    );
    CREATE TABLE ${schema}.messages (
      position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, sent timestamptz NOT NULL DEFAULT now(),
      sender text NOT NULL, topic text NOT NULL, json text NOT NULL
    );
    CREATE INDEX ON ${schema}.messages (sent);
    CREATE TABLE ${schema}.sessions (
      id text PRIMARY KEY, server text NOT NULL, owner text NOT NULL, used timestamptz NOT NULL DEFAULT now(),
      json text NOT NULL
    );
    CREATE INDEX ON ${schema}.sessions (server, owner, used);
    CREATE INDEX ON ${schema}.sessions (used);
    CREATE TABLE ${schema}.secrets (name text PRIMARY KEY, value text NOT NULL)`,
  ],
};
