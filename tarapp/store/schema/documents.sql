CREATE TABLE IF NOT EXISTS documents (
    number INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    -- Only its key is kept. 1: it was purged, or is not in this work packet. 2: its import was taken back.
    stub INTEGER NOT NULL DEFAULT 0,
    parent INTEGER,
    family INTEGER NOT NULL,
    kind TEXT NOT NULL,
    problem TEXT,
    has_text INTEGER NOT NULL DEFAULT 0,
    date INTEGER, -- seconds since 1970, UTC
    utc_offset INTEGER, -- seconds
    size INTEGER NOT NULL DEFAULT 0,
    original TEXT, -- into originals
    images TEXT, -- into originals: the produced pages of a load file's row that has a native as well
    scanned_pages TEXT NOT NULL DEFAULT '[]', -- those that need OCR, counted from 0
    source_id TEXT NOT NULL DEFAULT '',
    source_path TEXT NOT NULL DEFAULT '',
    file_name TEXT NOT NULL DEFAULT '',
    subject TEXT NOT NULL DEFAULT '',
    sender TEXT NOT NULL DEFAULT '',
    recipients TEXT NOT NULL DEFAULT '',
    cc TEXT NOT NULL DEFAULT '',
    bcc TEXT NOT NULL DEFAULT '',
    message_id TEXT NOT NULL DEFAULT '',
    answers TEXT NOT NULL DEFAULT '', -- Header.references
    detail TEXT NOT NULL DEFAULT '',
    hidden TEXT NOT NULL DEFAULT '[]',
    fields TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- Everything that was found in a source. A document's duplicates point to it, each with its own custodian and path.
CREATE TABLE IF NOT EXISTS items (
    id INTEGER PRIMARY KEY,
    disposition TEXT NOT NULL, -- empty for a further custodian that a load file names, which is not an item
    document INTEGER REFERENCES documents,
    inside INTEGER, -- the document that an attached archive or a logo came in
    source INTEGER,
    detail TEXT NOT NULL DEFAULT '',
    custodian TEXT NOT NULL DEFAULT '',
    source_id TEXT NOT NULL,
    source_path TEXT NOT NULL
) STRICT;
CREATE INDEX IF NOT EXISTS items_by_document ON items (document);
CREATE INDEX IF NOT EXISTS items_by_custodian ON items (custodian, source, disposition, document);

CREATE TABLE IF NOT EXISTS texts (number INTEGER PRIMARY KEY REFERENCES documents, data BLOB NOT NULL) STRICT;
CREATE TABLE IF NOT EXISTS originals (hash TEXT NOT NULL, chunk INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (hash, chunk)) STRICT;

CREATE TABLE IF NOT EXISTS sources (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL,
    custodian TEXT NOT NULL, -- as it was given
    added TEXT NOT NULL,
    finished INTEGER NOT NULL,
    layouts TEXT NOT NULL, -- how its load files are read
    UNIQUE (path, custodian)
) STRICT;
-- Hashes of what has been taken in, so that an import resumes, and a second one adds nothing.
-- It has no index: hashes fall at random, so each batch would rewrite all of one.
CREATE TABLE IF NOT EXISTS seen (mark INTEGER NOT NULL, custodian TEXT NOT NULL, source INTEGER) STRICT;

CREATE TABLE IF NOT EXISTS deficiencies (
    path TEXT NOT NULL, load_file TEXT NOT NULL, line INTEGER NOT NULL, document TEXT NOT NULL, fault TEXT NOT NULL, detail TEXT NOT NULL
) STRICT;
CREATE TABLE IF NOT EXISTS received_bates (
    path TEXT NOT NULL, prefix TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, digits INTEGER NOT NULL,
    load_file TEXT NOT NULL, line INTEGER NOT NULL
) STRICT;
