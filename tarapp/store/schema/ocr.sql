-- What OCR read on each scanned page.
CREATE TABLE IF NOT EXISTS ocr_pages (
    number INTEGER NOT NULL REFERENCES documents,
    page INTEGER NOT NULL,
    joined INTEGER NOT NULL DEFAULT 0, -- it is in the document's text, and so in the index and the model
    confidence REAL NOT NULL,
    letters INTEGER NOT NULL,
    data BLOB NOT NULL, -- the page's text, with each word's box
    PRIMARY KEY (number, page)
) STRICT;
CREATE INDEX IF NOT EXISTS documents_with_scans ON documents (number) WHERE scanned_pages != '[]';
