-- The page images that redactions are drawn on. They are not redacted themselves, and are no cache.
CREATE TABLE IF NOT EXISTS kept_pages (
    number INTEGER NOT NULL REFERENCES documents,
    digest TEXT NOT NULL, -- of all the document's images
    page INTEGER NOT NULL,
    pages INTEGER NOT NULL,
    width REAL NOT NULL,
    height REAL NOT NULL,
    words BLOB NOT NULL,
    image BLOB NOT NULL,
    PRIMARY KEY (number, digest, page)
) STRICT;
