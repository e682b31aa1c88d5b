-- Fed with words that are already split and folded, so that the index and the highlights always agree.
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    body, subject, sender, recipients, cc, bcc, file_name,
    tokenize = 'ascii', content = '', contentless_delete = 1
);
