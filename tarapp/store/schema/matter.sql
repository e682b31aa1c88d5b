CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

-- `arrival` is this copy's own order. An event always arrives after those that it supersedes.
CREATE TABLE IF NOT EXISTS events (
    arrival INTEGER PRIMARY KEY,
    copy TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    reviewer TEXT NOT NULL,
    time TEXT NOT NULL,
    kind TEXT NOT NULL,
    previous TEXT NOT NULL,
    supersedes TEXT NOT NULL,
    digest TEXT NOT NULL,
    hash TEXT NOT NULL,
    salt TEXT,
    body TEXT,
    UNIQUE (copy, sequence)
) STRICT;

-- Anything here can be made again.
CREATE TABLE IF NOT EXISTS caches (name TEXT NOT NULL, chunk INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, chunk)) STRICT;
CREATE TABLE IF NOT EXISTS features (number INTEGER PRIMARY KEY, version INTEGER NOT NULL, data BLOB NOT NULL) STRICT;

CREATE TRIGGER IF NOT EXISTS document_added AFTER INSERT ON documents
BEGIN DELETE FROM caches WHERE name = 'catalogue'; END;
CREATE TRIGGER IF NOT EXISTS document_changed AFTER UPDATE ON documents
BEGIN DELETE FROM caches WHERE name = 'catalogue'; END;
CREATE TRIGGER IF NOT EXISTS document_removed AFTER DELETE ON documents
BEGIN DELETE FROM caches WHERE name = 'catalogue'; END;
