-- An archive in format 1, as SQL. Released formats never change.
PRAGMA page_size=8192;
PRAGMA journal_mode=WAL;
PRAGMA application_id=1919118433;
PRAGMA user_version=1;

CREATE TABLE meta(name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO meta VALUES ('forgotten', 4);
INSERT INTO meta VALUES ('revision', 1799081770000040290);

CREATE TABLE folders(
    path TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    identity TEXT
) STRICT, WITHOUT ROWID;
INSERT INTO folders VALUES ('/sample/notes', 'notes', '2049:131');

CREATE TABLE roots(
    path TEXT PRIMARY KEY, base TEXT NOT NULL REFERENCES folders, wing TEXT
) STRICT, WITHOUT ROWID;
INSERT INTO roots VALUES ('/sample/notes', '/sample/notes', 'home');

CREATE TABLE entries(
    id INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL UNIQUE,
    rewritten INTEGER NOT NULL,
    key TEXT NOT NULL UNIQUE,
    origin TEXT NOT NULL,
    wing TEXT NOT NULL,
    room TEXT NOT NULL,
    title TEXT NOT NULL,
    date TEXT,
    agent TEXT,
    folder TEXT,
    parent TEXT,
    subagent INTEGER NOT NULL,
    redacted TEXT,
    tags TEXT NOT NULL,
    text TEXT,
    copy TEXT
) STRICT;
INSERT INTO entries VALUES (1, 1799081769999565983, 1799081769999565983, '/gnome', 'gnome', 'default', 'general', 'Keys', '2026-02-14', NULL, NULL, NULL, 0, NULL, '["house"]', 'The spare key is under the gnome. Код 🦊', NULL);
INSERT INTO entries VALUES (2, 1799081769999898549, 1799081769999774584, ':claude-code/s1', '/sample/logs/s1.jsonl', 'app', 'claude-code', 'Slow login', NULL, 'claude-code', '/sample/app', NULL, 0, 'password', '[]', NULL, NULL);
INSERT INTO entries VALUES (3, 1799081769999977977, 1799081769999977977, ':claude-code/s1/a1', '/sample/logs/s1/subagents/agent-a1.jsonl', 'app', 'claude-code', '', NULL, 'claude-code', NULL, ':claude-code/s1', 1, NULL, '[]', NULL, NULL);
INSERT INTO entries VALUES (4, 1799081770000040290, 1799081770000040290, 'laptop/pond.md', '/sample/laptop/pond.md', 'laptop', 'general', '', NULL, NULL, NULL, NULL, 0, NULL, '[]', NULL, '{"title": "Pond", "drawers": [{"text": "A heron fishes there.", "heading": "Birds", "line_start": 3, "line_end": 3, "turn": null, "speaker": null, "date": null, "page": null, "aside": false}], "kind": "note", "date": null, "aliases": [], "tags": ["nature"], "properties": {}, "agent": null}');

CREATE INDEX copies ON entries(origin) WHERE copy NOT NULL;

CREATE TABLE turns(
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    position INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    speaker TEXT NOT NULL,
    time TEXT,
    id TEXT,
    tool INTEGER NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (entry, position)
) STRICT;
INSERT INTO turns VALUES (2, 0, 1799081769999774584, 'user', '2026-03-01T09:00:00+00:00', 'u1', 0, 'Why is login slow?');
INSERT INTO turns VALUES (2, 1, 1799081769999774584, 'tool', '2026-03-01T09:00:00+00:00', 't1:call', 1, 'Bash: grep -r session');
INSERT INTO turns VALUES (2, 2, 1799081769999898549, 'assistant', '2026-03-01T09:00:00+00:00', 'u2', 0, 'The session table lacks an index.');
INSERT INTO turns VALUES (3, 0, 1799081769999977977, 'parent', NULL, 'u1', 0, 'Profile the query.');

CREATE INDEX turns_by_id ON turns(entry, id) WHERE id NOT NULL;

CREATE TABLE forgotten(
    target INTEGER, subject INTEGER, words INTEGER, soft INTEGER NOT NULL,
    PRIMARY KEY (target, subject, words)
) STRICT, WITHOUT ROWID;
INSERT INTO forgotten VALUES (237805733961095848, 237805733961095848, 0, 1);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 7, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 1886682915421263052, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 4586503572456633660, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 6254455381034140531, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 6346009547250617792, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 6464025972065568623, 0);
INSERT INTO forgotten VALUES (5431449343250479159, 5085605038017221070, 7072940119206615461, 0);
INSERT INTO forgotten VALUES (7986657361628989380, 7986657361628989380, 0, 0);

CREATE TABLE lifted(target INTEGER PRIMARY KEY) STRICT;
INSERT INTO lifted VALUES (9190080686559930314);
