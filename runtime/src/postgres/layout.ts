// The tables of state, notices and replicas. This is a stored format: a change needs a new step.

import type { Tables } from './tables.ts';

/**
 * JSON is kept as text: jsonb would reorder its keys, and refuses \u0000. A holder is a workspace, with or without
 * an actor. Keys, owners and URIs are digests, since an index takes no long text.
 */
export const storeTables: Tables = {
  name: 'store',
  steps: (schema) => [
    `CREATE TABLE ${schema}.heads (
      holder text, id text, version bigint NOT NULL, revision bigint NOT NULL, json text NOT NULL,
      PRIMARY KEY (holder, id)
    );
    CREATE TABLE ${schema}.journal (
      holder text, id text, revision bigint, key text NOT NULL, digest text NOT NULL,
      PRIMARY KEY (holder, id, revision), UNIQUE (holder, id, key)
    );
    CREATE TABLE ${schema}.notices (
      holder text, id text, position bigint GENERATED ALWAYS AS IDENTITY,
      record text NOT NULL, content text NOT NULL,
      PRIMARY KEY (holder, id)
    );
    CREATE TABLE ${schema}.messages (
      position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, sent timestamptz NOT NULL DEFAULT clock_timestamp(),
      sender text NOT NULL, topic text NOT NULL, json text NOT NULL
    );
    CREATE INDEX ON ${schema}.messages (sent);
    CREATE TABLE ${schema}.sessions (
      id text PRIMARY KEY, server text NOT NULL, owner text NOT NULL, used timestamptz NOT NULL DEFAULT now(),
      opening text NOT NULL, log_level text
    );
    CREATE INDEX ON ${schema}.sessions (server, owner, used);
    CREATE INDEX ON ${schema}.sessions (used);
    CREATE TABLE ${schema}.subscriptions (
      session text REFERENCES ${schema}.sessions ON DELETE CASCADE, uri text, PRIMARY KEY (session, uri)
    );
    CREATE INDEX ON ${schema}.subscriptions (uri);
    CREATE TABLE ${schema}.secrets (name text PRIMARY KEY, value text NOT NULL)`,
  ],
};
