-- The table has panel-live-server's shape, and this only adds to it, so both tools can use one file.
CREATE TABLE IF NOT EXISTS snippets (
    id TEXT PRIMARY KEY,
    app TEXT NOT NULL,
    name TEXT DEFAULT '',
    description TEXT DEFAULT '',
    readme TEXT DEFAULT '',
    method TEXT NOT NULL,
    created_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    updated_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP,
    status TEXT DEFAULT 'pending',
    error_message TEXT,
    execution_time REAL,
    requirements TEXT,
    extensions TEXT,
    user TEXT DEFAULT 'guest',
    tags TEXT,
    slug TEXT DEFAULT '',
    draft INTEGER NOT NULL DEFAULT 0
);

ALTER TABLE snippets ADD COLUMN parent TEXT NOT NULL DEFAULT '';
ALTER TABLE snippets ADD COLUMN cwd TEXT NOT NULL DEFAULT '';
ALTER TABLE snippets ADD COLUMN kernel TEXT NOT NULL DEFAULT '';
ALTER TABLE snippets ADD COLUMN seed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE snippets ADD COLUMN values_id TEXT NOT NULL DEFAULT '';
-- A draft's age counts from here. Another tool's drafts have none until we first meet them.
ALTER TABLE snippets ADD COLUMN used_at TEXT;

CREATE INDEX snippets_with_values ON snippets (values_id) WHERE values_id != '';
CREATE INDEX snippets_by_age ON snippets (draft, created_at);
CREATE INDEX snippets_by_slug ON snippets (slug, created_at);

CREATE TABLE thumbnails (id TEXT PRIMARY KEY, png BLOB NOT NULL);

CREATE TABLE shares (
    snippet_id TEXT NOT NULL,
    expires_at TEXT NOT NULL,
    created_at TEXT NOT NULL,
    id TEXT PRIMARY KEY,
    key TEXT NOT NULL
);

CREATE TABLE connectors (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    username TEXT NOT NULL,
    created_at TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE
);

-- Trigrams find any run of three characters or more: part of a word, `df.hvplot`, `C++`.
CREATE VIRTUAL TABLE snippet_text USING fts5(name, description, app, content = snippets, tokenize = trigram);

INSERT INTO snippet_text (rowid, name, description, app)
SELECT rowid, name, description, app FROM snippets WHERE NOT draft;

CREATE TRIGGER snippet_added AFTER INSERT ON snippets WHEN NOT new.draft BEGIN
    INSERT INTO snippet_text (rowid, name, description, app) VALUES (new.rowid, new.name, new.description, new.app);
END;

CREATE TRIGGER snippet_changed AFTER UPDATE OF name, description, app, draft ON snippets BEGIN
    INSERT INTO snippet_text (snippet_text, rowid, name, description, app)
    SELECT 'delete', old.rowid, old.name, old.description, old.app WHERE NOT old.draft;
    INSERT INTO snippet_text (rowid, name, description, app)
    SELECT new.rowid, new.name, new.description, new.app WHERE NOT new.draft;
END;

CREATE TRIGGER snippet_removed AFTER DELETE ON snippets BEGIN
    INSERT INTO snippet_text (snippet_text, rowid, name, description, app)
    SELECT 'delete', old.rowid, old.name, old.description, old.app WHERE NOT old.draft;
    DELETE FROM thumbnails WHERE id = old.id;
    DELETE FROM shares WHERE snippet_id = old.id;
END;
