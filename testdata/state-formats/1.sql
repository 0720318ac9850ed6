-- A dump of a durable database in format 1. Users hold such files, so this one never changes.
PRAGMA application_id = 1920230755;
PRAGMA user_version = 1;
CREATE TABLE heads (
  id TEXT PRIMARY KEY, version INTEGER NOT NULL, revision INTEGER NOT NULL, json TEXT NOT NULL, digest TEXT NOT NULL
) STRICT;
INSERT INTO heads VALUES ('counter', 1, 2, '{"count":5}', 'a7b59f14220279bf034e35863bb5c8f0');
CREATE TABLE journal (
  id TEXT NOT NULL, revision INTEGER NOT NULL, key TEXT NOT NULL, digest TEXT NOT NULL,
  PRIMARY KEY (id, revision), UNIQUE (id, key)
) STRICT, WITHOUT ROWID;
INSERT INTO journal VALUES ('counter', 1, 'a7937b64b8caa58f03721bb6bacf5c78', '7a0ffde0e9f1561e01ba78168d16518c');
INSERT INTO journal VALUES ('counter', 2, '16367aacb67a4a017c8da8ab95682ccb', '386b56c39938e70d7e966fe760e7fe82');
CREATE TABLE notices (
  position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL, content TEXT NOT NULL
) STRICT;
INSERT INTO notices VALUES (1, 'c5a6c515-3a6e-460e-b1ad-e59869e2bc99', '{"notice":{"id":"c5a6c515-3a6e-460e-b1ad-e59869e2bc99","state":"attempted","recipient":{"session":{"sessionId":"s1"}},"priority":"normal","retryBudget":2,"dedupeKey":"greeting","expiresAt":"9999-01-01T00:00:00.000Z","createdAt":"2026-12-25T13:08:13.871Z","attempts":[{"attempt":1,"attemptedAt":"2026-12-25T13:08:13.877Z","invocation":"event-1"}]},"publisher":"agent:s1","keys":[["greet","7b2290df551755641e763c288d42c544"]]}', '{"version":1,"status":"success","root":{"kind":"result","children":[{"kind":"text","text":"hello"}]}}');
