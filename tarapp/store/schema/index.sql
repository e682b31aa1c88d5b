-- Fed with words that are already split and folded, so that the index and the highlights always agree.
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    body, subject, sender, recipients, cc, bcc, file_name,
    tokenize = 'ascii', content = '', contentless_delete = 1
);
CREATE VIRTUAL TABLE IF NOT EXISTS word_counts USING fts5vocab (words, row);
CREATE VIRTUAL TABLE IF NOT EXISTS word_places USING fts5vocab (words, instance);

-- Rises at each change to the index, which tells whether a cache of the documents' words is still good.
CREATE TABLE IF NOT EXISTS index_edition (id INTEGER PRIMARY KEY CHECK (id = 1), edition INTEGER NOT NULL) STRICT;
